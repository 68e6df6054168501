// Prints a hash of what each of stb's image and font libraries makes.
#include "test.h"

#define STB_DXT_IMPLEMENTATION
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_PERLIN_IMPLEMENTATION
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_dxt.h>
#include <stb/stb_image.h>
#include <stb/stb_image_resize.h>
#include <stb/stb_image_write.h>
#include <stb/stb_perlin.h>
#include <stb/stb_truetype.h>

enum { WIDTH = 613, HEIGHT = 407, CHANNELS = 4 };
enum { SAMPLES = WIDTH * HEIGHT * CHANNELS };

static float reals[SAMPLES], resized_reals[4 * SAMPLES];
static unsigned char bytes[SAMPLES], output[4 * SAMPLES];

static void require(int succeeded, const char *what) {
  if (!succeeded) {
    fprintf(stderr, "cannot make %s\n", what);
    exit(1);
  }
}

static void draw_clouds(void) {
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      for (int c = 0; c < CHANNELS; c++) {
        float noise = stb_perlin_fbm_noise3(x / 50.f, y / 50.f, c, 2, 0.5f, 3);
        int at = (y * WIDTH + x) * CHANNELS + c;
        reals[at] = fminf(fabsf(noise), 1);
        bytes[at] = 255 * reals[at];
      }
  print_hash("perlin", reals, sizeof reals);
}

// Each number of channels takes a conversion of its own.
static void read_back(int was_written, const char *file) {
  require(was_written, file);
  for (int channels = 1; channels <= CHANNELS; channels++) {
    int width, height;
    stbi_set_flip_vertically_on_load(channels % 2);
    unsigned char *narrow = stbi_load(file, &width, &height, NULL, channels);
    float *wide = stbi_loadf(file, &width, &height, NULL, channels);
    require(narrow && wide, file);
    size_t count = (size_t)width * height * channels;
    uint64_t hash = hash_bytes(HASH_INIT, narrow, count);
    printf("%s-%d %016" PRIx64 "\n", file, channels,
           hash_bytes(hash, wide, count * sizeof *wide));
    free(narrow);
    free(wide);
  }
}

static void convert_formats(void) {
  int w = WIDTH, h = HEIGHT, c = CHANNELS;
  read_back(stbi_write_png("clouds.png", w, h, c, bytes, 0), "clouds.png");
  read_back(stbi_write_bmp("clouds.bmp", w, h, c, bytes), "clouds.bmp");
  read_back(stbi_write_tga("clouds.tga", w, h, c, bytes), "clouds.tga");
  read_back(stbi_write_hdr("clouds.hdr", w, h, c, reals), "clouds.hdr");
  read_back(stbi_write_jpg("fine.jpg", w, h, c, bytes, 95), "fine.jpg");
  read_back(stbi_write_jpg("coarse.jpg", w, h, c, bytes, 40), "coarse.jpg");
}

static void resize(const char *label, int width, int height) {
  require(stbir_resize_float(reals, WIDTH, HEIGHT, 0, resized_reals, width,
                             height, 0, CHANNELS) &&
              stbir_resize_uint8_srgb(bytes, WIDTH, HEIGHT, 0, output, width,
                                      height, 0, CHANNELS, 3, 0),
          label);
  uint64_t hash = hash_bytes(HASH_INIT, resized_reals, sizeof resized_reals);
  printf("%s %016" PRIx64 "\n", label, hash_bytes(hash, output, sizeof output));
}

static void compress_blocks(void) {
  for (int block = 0; block < SAMPLES / 64; block++)
    stb_compress_dxt_block(output + 16 * block, bytes + 64 * block, 1,
                           STB_DXT_HIGHQUAL);
  print_hash("dxt", output, SAMPLES / 64 * 16);
}

static void render_font(void) {
  static unsigned char font[1 << 21];
  const char *path = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";
  FILE *file = fopen(path, "rb");
  require(file && fread(font, 1, sizeof font, file), path);
  fclose(file);

  stbtt_pack_context atlas;
  stbtt_packedchar glyphs[95];
  require(stbtt_PackBegin(&atlas, output, 1500, 1500, 0, 1, NULL), "an atlas");
  stbtt_PackSetOversampling(&atlas, 3, 2);
  require(stbtt_PackFontRange(&atlas, font, 0, 60, ' ', 95, glyphs), "glyphs");
  stbtt_PackEnd(&atlas);
  print_hash("font", output, 1500 * 1500);
}

int main(void) {
  draw_clouds();
  convert_formats();
  resize("enlarge", 1001, 733);
  resize("shrink", 211, 97);
  compress_blocks();
  render_font();
}
