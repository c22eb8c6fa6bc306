#include "textflag.h"

DATA  oneToEight<>(SB)/8, $0x0807060504030201
GLOBL oneToEight<>(SB), RODATA|NOPTR, $8

#define BROADCAST(from, X, Y) \
	MOVL         from, AX \
	VMOVD        AX, X    \
	VPBROADCASTD X, Y

// Eight gaps take as many bytes as each has bits. Each half of a register gets four of them.
#define GAPS        SI
#define WIDTH       CX
#define SECOND_HALF DX  // the byte in which the fifth gap starts
#define BYTES_OF    Y8  // the four bytes of its half in which each gap lies
#define SHIFT_OF    Y9  // the bit of those at which it starts
#define MASK        Y10
#define ONE_TO_8    Y11
#define BEFORE      Y12 // the row before these eight

#define UNPACK_EIGHT(to) \
	VMOVDQU     (GAPS), X0                        \
	VINSERTI128 $1, (GAPS)(SECOND_HALF*1), Y0, Y0 \
	ADDQ        WIDTH, GAPS                       \
	VPSHUFB     BYTES_OF, Y0, Y0                  \
	VPSRLVD     SHIFT_OF, Y0, Y0                  \
	VPAND       MASK, Y0, Y0                      \
	/* Each gap becomes the sum of those up to it, first in its half and then in both. */ \
	VPSLLDQ     $4, Y0, Y1                        \
	VPADDD      Y1, Y0, Y0                        \
	VPSLLDQ     $8, Y0, Y1                        \
	VPADDD      Y1, Y0, Y0                        \
	VPSHUFD     $0xff, Y0, Y1                     \
	VPERM2I128  $8, Y1, Y1, Y1                    \
	VPADDD      ONE_TO_8, Y0, Y0                  \
	VPADDD      Y1, Y0, Y0                        \
	VPADDD      BEFORE, Y0, Y1                    \
	VMOVDQU     Y1, to                            \
	VPSHUFD     $0xff, Y0, Y0                     \
	VPERMQ      $0xff, Y0, Y0                     \
	VPADDD      Y0, BEFORE, BEFORE

// func unpackAVX2(b *block, gaps *packedBlock, width int, first uint32)
TEXT ·unpackAVX2(SB), NOSPLIT, $0-28
	MOVQ b+0(FP), DI
	MOVQ gaps+8(FP), GAPS
	MOVQ width+16(FP), WIDTH
	MOVL first+24(FP), BX
	MOVQ WIDTH, SECOND_HALF
	SHRQ $1, SECOND_HALF

	VPCMPEQD  Y7, Y7, Y7 // This is -1 in each place.
	VPMOVZXBD oneToEight<>(SB), ONE_TO_8
	BROADCAST(BX, X12, BEFORE)
	VPADDD    Y7, BEFORE, BEFORE
	BROADCAST(WIDTH, X2, Y2)
	VPSLLVD   Y2, Y7, MASK
	VPXOR     Y7, MASK, MASK

	// Y0 gets the bit at which each gap starts, counted from the start of its half.
	VPADDD     Y7, ONE_TO_8, Y0
	VPMULLW    Y2, Y0, Y0
	VPSRLD     $1, Y2, Y2
	VPSLLD     $3, Y2, Y2
	VPERM2I128 $8, Y2, Y2, Y2
	VPSUBD     Y2, Y0, Y0

	VPSRLD  $29, Y7, SHIFT_OF
	VPAND   Y0, SHIFT_OF, SHIFT_OF
	VPSRLD  $3, Y0, Y0
	BROADCAST($0x01010101, X1, Y1)
	VPMULLD Y1, Y0, Y0
	BROADCAST($0x03020100, X1, Y1)
	VPADDD  Y1, Y0, BYTES_OF

	UNPACK_EIGHT(0(DI))
	UNPACK_EIGHT(32(DI))
	UNPACK_EIGHT(64(DI))
	UNPACK_EIGHT(96(DI))
	VZEROUPPER
	RET

// func retainAVX2(b *block, last uint32, rows []uint32, kept, tested int) (nowKept, nowTested int)
TEXT ·retainAVX2(SB), NOSPLIT, $0-72
	MOVQ b+0(FP), SI
	MOVL last+8(FP), BX
	MOVQ rows_base+16(FP), DI
	MOVQ rows_len+24(FP), R8
	MOVQ kept+40(FP), R9
	MOVQ tested+48(FP), R10

next:
	CMPQ R10, R8
	JAE  done
	MOVL (DI)(R10*4), AX
	CMPL AX, BX
	JA   done

	// The row is compared with all 32 at once.
	VPBROADCASTD (DI)(R10*4), Y0
	VPCMPEQD     0(SI), Y0, Y1
	VPCMPEQD     32(SI), Y0, Y2
	VPCMPEQD     64(SI), Y0, Y3
	VPCMPEQD     96(SI), Y0, Y4
	VPOR         Y1, Y2, Y1
	VPOR         Y3, Y4, Y3
	VPOR         Y1, Y3, Y1
	VPMOVMSKB    Y1, CX

	// It is always moved, but counted only if one was equal, which is when negating the mask sets the carry.
	MOVL AX, (DI)(R9*4)
	NEGL CX
	ADCQ $0, R9
	INCQ R10
	JMP  next

done:
	MOVQ R9, nowKept+56(FP)
	MOVQ R10, nowTested+64(FP)
	VZEROUPPER
	RET
