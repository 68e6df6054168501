// A fully connected layer with bias and leaky ReLU, as a class that owns its
// weights.
#include "../harness.h"
#include <vector>

class Dense {
public:
  Dense(uint32_t inputs, uint32_t outputs)
      : inputs_(inputs), outputs_(outputs), weights_(inputs * outputs),
        bias_(outputs) {
    for (float &w : weights_)
      w = rand_float();
    for (float &b : bias_)
      b = rand_float();
  }

  KERNEL void forward(const float *x, float *y, uint32_t batch) const {
    for (uint32_t sample = 0; sample < batch;
         ++sample, x += inputs_, y += outputs_)
      for (uint32_t o = 0; o < outputs_; ++o) {
        float activation = bias_[o];
        for (uint32_t i = 0; i < inputs_; ++i)
          activation += weights_[o * inputs_ + i] * x[i];
        y[o] = activation > 0 ? activation : slope_ * activation;
      }
  }

private:
  uint32_t inputs_, outputs_;
  std::vector<float> weights_, bias_;
  float slope_ = 0.01f;
};

int main(int argc, char **argv) {
  size_t inputs = size_argument(argc, argv, 784), outputs = inputs - inputs / 3,
         batch = inputs + 9;
  Dense layer(inputs, outputs);
  float *x = random_floats(batch * inputs),
        *y = ALLOC_RESULT(float, batch *outputs);
  while (next_run())
    layer.forward(x, y, batch);
  return report();
}
