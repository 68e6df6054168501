// Compresses text of random words at three levels, and expands it again.
#include "zstd.h"
#include "job.h"

int main(void) {
  enum { BYTES = 1 << 20, LETTERS = 1 << 14 };
  uint8_t *words = random_bytes(LETTERS + 16, 25);
  uint8_t *text = ALLOC(uint8_t, BYTES + 16), *back = ALLOC(uint8_t, BYTES);
  for (int done = 0; done < BYTES; done += rand_int(3, 16))
    memcpy(text + done, words + rand_int(0, LETTERS / 8) * 8, 16);
  size_t room = ZSTD_compressBound(BYTES), size = 0;
  uint8_t *packed = ALLOC(uint8_t, room);
  begin_part();
  for (int level = 1; level <= 15; level += 7)
    size = ZSTD_compress(packed, room, text, BYTES, level);
  END_PART("compress", packed, size);
  begin_part();
  for (int round = 0; round < 50; round++)
    if (ZSTD_decompress(back, BYTES, packed, size) != BYTES)
      fail("the text has lost its length");
  END_PART("expand", back, BYTES);
}
