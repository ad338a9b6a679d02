/* Of two builds, one with -DSWAP, each has never_runs() where the other has always_runs(). */
#pragma once

#include "work.h"

#ifdef SWAP
#define LOWER never_runs
#define UPPER always_runs
#else
#define LOWER always_runs
#define UPPER never_runs
#endif

__attribute__((used)) static KEPT void LOWER(void)
{
	SPIN(2000);
}

__attribute__((used)) static KEPT void UPPER(void)
{
	SPIN(2001);
}
