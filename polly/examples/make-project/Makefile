# A Makefile that knows nothing of Polly:
#
# make CC=/opt/polly/bin/clang CFLAGS="-O3 -floop-optimize-aggressive"

CFLAGS = -O2

columns: main.o columns.o
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lm

main.o columns.o: columns.h
