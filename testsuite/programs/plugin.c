/* A library with one busy function, called NAME.  Builds with names of one length map alike. */
#include "work.h"

#ifndef NAME
#define NAME one
#endif

void NAME(long microseconds);

void NAME(long microseconds)
{
	SPIN(microseconds);
}
