// Encodes and decodes three minutes of sound.
#include "gsm.h"
#include "job.h"

enum { FRAMES = 9000, FRAME = 160 };

int main(void) {
  gsm_signal *sound = ALLOC(gsm_signal, FRAMES * FRAME);
  gsm_frame *coded = ALLOC(gsm_frame, FRAMES);
  for (int i = 1; i < FRAMES * FRAME; i++)
    sound[i] = (gsm_signal)(sound[i - 1] / 2 + rand_int(-4000, 4000));
  gsm encoder = gsm_create(), decoder = gsm_create();
  begin_part();
  for (int i = 0; i < FRAMES; i++)
    gsm_encode(encoder, sound + i * FRAME, coded[i]);
  END_PART("encode", coded, FRAMES);
  begin_part();
  for (int i = 0; i < FRAMES; i++)
    gsm_decode(decoder, coded[i], sound + i * FRAME);
  END_PART("decode", sound, FRAMES * FRAME);
}
