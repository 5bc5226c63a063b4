# SPDX-License-Identifier: GPL-2.0-only
#
# For a Makefile in a folder of tests/: the C library, and every block's description.
# Make $(LIB) a prerequisite of the program, and compile its .c files with it.

O ?= .
CFLAGS = -O2 -Wall -Wextra -Wno-missing-field-initializers -Wno-unused-parameter -Werror
CFLAGS += -D_GNU_SOURCE -I../lib -I../model
LIB = $(wildcard ../lib/*.[ch] ../model/*.h ../blocks/*.h ../blocks/*/*.h ../blocks/*/describe.c)
