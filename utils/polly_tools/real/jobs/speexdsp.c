// Resamples sound, cancels an echo and suppresses noise.
#include "job.h"
#include <speex/speex_echo.h>
#include <speex/speex_preprocess.h>
#include <speex/speex_resampler.h>

enum { SAMPLES = 320000, FRAME = 160 };

int main(void) {
  int16_t *played = ALLOC(int16_t, SAMPLES), *heard = ALLOC(int16_t, SAMPLES);
  int16_t *out = ALLOC(int16_t, 2 * SAMPLES);
  for (int i = 100; i < SAMPLES; i++) {
    played[i] = (int16_t)(played[i - 1] / 2 + rand_int(-4000, 4000));
    heard[i] = (int16_t)(played[i - 100] / 3 + rand_int(-100, 100));
  }

  spx_uint32_t given = SAMPLES, made = 2 * SAMPLES;
  SpeexResamplerState *resampler = speex_resampler_init(1, 44100, 48000, 7, 0);
  begin_part();
  speex_resampler_process_int(resampler, 0, played, &given, out, &made);
  END_PART("resample", out, made);

  SpeexEchoState *echo = speex_echo_state_init(FRAME, 4000);
  begin_part();
  for (int i = 0; i < SAMPLES; i += FRAME)
    speex_echo_cancellation(echo, heard + i, played + i, out + i);
  END_PART("echo", out, SAMPLES);

  SpeexPreprocessState *filter = speex_preprocess_state_init(FRAME, 16000);
  begin_part();
  for (int i = 0; i < SAMPLES; i += FRAME)
    speex_preprocess_run(filter, heard + i);
  END_PART("noise", heard, SAMPLES);
}
