// Trains a dense network in batches and sample by sample, and runs it.
#include "floatfann.h"
#include "job.h"

enum { SAMPLES = 400, INPUTS = 256, OUTPUTS = 10 };

static void FANN_API make_sample(unsigned number, unsigned inputs,
                                 unsigned outputs, fann_type *input,
                                 fann_type *output) {
  for (unsigned i = 0; i < inputs; i++)
    input[i] = rand_float();
  for (unsigned i = 0; i < outputs; i++)
    output[i] = number % outputs == i;
}

static void train(const char *name, struct fann *net,
                  struct fann_train_data *samples, enum fann_train_enum how) {
  fann_set_training_algorithm(net, how);
  begin_part();
  for (int epoch = 0; epoch < 2; epoch++)
    fann_train_epoch(net, samples);
  END_PART(name, net->weights, net->total_connections);
}

int main(void) {
  struct fann *net = fann_create_standard(4, INPUTS, 256, 128, OUTPUTS);
  // It seeds its own weights from the clock.
  for (unsigned i = 0; i < net->total_connections; i++)
    net->weights[i] = rand_float() / 10;
  struct fann_train_data *samples =
      fann_create_train_from_callback(SAMPLES, INPUTS, OUTPUTS, make_sample);
  train("batches", net, samples, FANN_TRAIN_RPROP);
  train("samples", net, samples, FANN_TRAIN_INCREMENTAL);
  fann_type *output = NULL;
  begin_part();
  for (int i = 0; i < 2 * SAMPLES; i++)
    output = fann_run(net, samples->input[i % SAMPLES]);
  END_PART("run", output, OUTPUTS);
}
