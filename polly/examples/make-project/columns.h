#ifndef COLUMNS_H
#define COLUMNS_H

typedef struct {
  int rows, columns;
  double *cells;
} Table;

// Gives each column its root mean square.
void column_norms(const Table *table, double *norms);

#endif
