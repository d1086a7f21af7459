# An ordinary Makefile. Only the compiler's name is new, and `make CC=gcc` still builds it.
CC = llspec cc
CFLAGS = -O2 -Wall -Wextra -MMD -MP -I"$(shell llspec runtime include)"

distance: main.o distance.o

clean:
	$(RM) distance *.o *.d

.PHONY: clean
-include $(wildcard *.d)
