#include <algorithm>
#include <map>
#include <vector>

int countDistinctSums(std::vector<int> Values) {
  std::sort(Values.begin(), Values.end());
  std::map<int, int> Sums;
  for (int A : Values)
    for (int B : Values)
      ++Sums[A + B];
  return Sums.size();
}
