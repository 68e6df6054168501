// Classifies images with one of darknet's own networks, and trains another.
#include "darknet.h"
#include "job.h"

static network *load(const char *sources, const char *name) {
  char path[4096];
  snprintf(path, sizeof path, "%s/cfg/%s.cfg", sources, name);
  srand(1);
  return parse_network_cfg(path);
}

static void classify(const char *sources) {
  network *net = load(sources, "darknet");
  set_batch_network(net, 1);
  // Without trained statistics, normalizing would overflow.
  for (int i = 0; i < net->n; i++)
    for (int j = 0; net->layers[i].batch_normalize && j < net->layers[i].n; j++)
      net->layers[i].rolling_variance[j] = 1;
  float *input = random_floats(net->inputs), *output = NULL;
  begin_part();
  for (int image = 0; image < 4; image++)
    output = network_predict(net, input);
  END_PART("classify", output, net->outputs);
}

static void train(const char *sources) {
  network *net = load(sources, "cifar");
  set_batch_network(net, 2);
  for (int i = 0; i < 2 * net->inputs; i++)
    net->input[i] = rand_float();
  net->truth[3] = net->truth[net->truths + 5] = 1;
  begin_part();
  train_network_datum(net);
  END_PART("train", net->layers[0].weights, net->layers[0].nweights);
}

int main(int argc, char **argv) {
  if (argc != 2)
    fail("the only argument is darknet's source folder");
  classify(argv[1]);
  train(argv[1]);
}
