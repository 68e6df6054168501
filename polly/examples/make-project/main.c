#include "columns.h"
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 2000, COLUMNS = 1000 };

static double cells[ROWS * COLUMNS], norms[COLUMNS];

int main(void) {
  for (int i = 0; i < ROWS * COLUMNS; i++)
    cells[i] = (double)rand() / RAND_MAX;
  column_norms(&(Table){ROWS, COLUMNS, cells}, norms);
  printf("%.17g %.17g\n", norms[0], norms[COLUMNS - 1]);
  return 0;
}
