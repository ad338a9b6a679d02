/* A vdso as gcc often makes it: functions that only jump to bodies that have no symbols. */
	.macro	stub name, target
	.globl	__vdso_\name
	.type	__vdso_\name, @function
__vdso_\name:
	endbr64
	jmp	\target
	.size	__vdso_\name, . - __vdso_\name
	.endm

	.macro	body name
\name:
	.cfi_startproc
1:	dec	%edi
	jnz	1b
	ret
	.cfi_endproc
	.endm

	.text
	body	.Lown
	body	.Lshared
	stub	clock_gettime, .Lown
	stub	time, .Lshared
	stub	gettimeofday, .Lshared

	.globl	one
	.type	one, @function
one:
	imul	$2000, %edi
	push	%rdi
	call	.Lown
	pop	%rdi
	jmp	.Lshared
	.size	one, . - one
	.section .note.GNU-stack, "", @progbits
