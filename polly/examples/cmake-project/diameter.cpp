// Finds the distances between all pairs of points, and prints the greatest.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

using Point = std::vector<float>;

static float distance(const Point &a, const Point &b) {
  float sum = 0;
  for (size_t k = 0; k < a.size(); k++)
    sum += (a[k] - b[k]) * (a[k] - b[k]);
  return std::sqrt(sum);
}

static std::vector<float> distances(const std::vector<Point> &points) {
  size_t n = points.size();
  std::vector<float> result(n * n);
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < n; j++)
      result[i * n + j] = distance(points[i], points[j]);
  return result;
}

int main() {
  std::vector<Point> points(1000, Point(256));
  for (Point &point : points)
    std::generate(point.begin(), point.end(),
                  [] { return std::rand() % 1000 / 1000.0F; });
  std::vector<float> all = distances(points);
  std::printf("%.9g\n", *std::max_element(all.begin(), all.end()));
}
