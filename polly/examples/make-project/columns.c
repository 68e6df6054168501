#include "columns.h"
#include <math.h>

void column_norms(const Table *table, double *norms) {
  for (int column = 0; column < table->columns; column++) {
    double sum = 0;
    for (int row = 0; row < table->rows; row++) {
      double cell = table->cells[row * table->columns + column];
      sum += cell * cell;
    }
    norms[column] = sqrt(sum / table->rows);
  }
}
