// Regression and principal components, with a C++ matrix class.
#include "job.h"
#include "newmatap.h"

using namespace NEWMAT;

#define END_WITH(name, result) END_PART(name, result.Store(), result.Storage())

int main() {
  const int cases = 2000, variables = 200;
  Matrix X(cases, variables);
  ColumnVector y(cases);
  X << random_doubles(cases * variables);
  y << random_doubles(cases);

  begin_part();
  SymmetricMatrix covariance;
  covariance << X.t() * X / cases;
  END_WITH("covariance", covariance);

  begin_part();
  DiagonalMatrix variances;
  Matrix components;
  EigenValues(covariance, variances, components);
  END_WITH("components", components);

  begin_part();
  UpperTriangularMatrix R;
  Matrix projected;
  QRZ(X, R);
  QRZ(X, y, projected);
  ColumnVector slopes = R.i() * projected;
  END_WITH("regression", slopes);
}
