# SPDX-License-Identifier: GPL-2.0-only

CFLAGS += -O2 -Wall $(KHDR_INCLUDES)
TEST_GEN_PROGS := uncore-conformance

include ../../lib.mk

$(OUTPUT)/uncore-conformance: $(wildcard *.c *.h)
	$(CC) $(CFLAGS) -static -o $@ $(filter %.c,$^)
