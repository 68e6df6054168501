// Part of own_generator.c.
unsigned long seed;
double drand48(void) {
  seed = (seed * 0x5DEECE66D + 11) & 0xffffffffffff;
  return seed / 0x1p48;
}
