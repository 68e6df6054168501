// Filters and turns an image whose pixels are packed into words.
#include "allheaders.h"
#include "job.h"

static PIX *noise(int width, int height, int depth) {
  PIX *image = pixCreate(width, height, depth);
  for (int i = 0; i < pixGetWpl(image) * height; i++)
    pixGetData(image)[i] = (l_uint32)(rand_u64() >> 32);
  return image;
}

#define TIME(name, call)                                                       \
  do {                                                                         \
    begin_part();                                                              \
    PIX *result = call;                                                        \
    END_PART(name, pixGetData(result),                                         \
             pixGetWpl(result) * pixGetHeight(result));                        \
  } while (0)

int main(void) {
  PIX *gray = noise(2000, 1500, 8), *colour = noise(2000, 1500, 32);
  TIME("convolve", pixConvolve(gray, makeGaussianKernel(2, 2, 1.5f, 1), 8, 1));
  TIME("box_filter", pixBlockconvGray(gray, NULL, 5, 5));
  TIME("dilate", pixDilateGray(gray, 7, 7));
  TIME("edges", pixSobelEdgeFilter(gray, L_ALL_EDGES));
  TIME("turn", pixRotate90(gray, 1));
  TIME("to_gray", pixConvertRGBToLuminance(colour));
}
