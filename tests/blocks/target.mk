# SPDX-License-Identifier: GPL-2.0-only
#
# Like lib.mk, for a program that runs on targets: use $(TARGET) in place of $(LIB).

include ../lib/lib.mk

CFLAGS += -pthread
TARGET = $(LIB) $(wildcard ../blocks/target.[ch] ../blocks/*/target.c)
