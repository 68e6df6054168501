// What a probe calls to find the elements that a nest needs, or to veto it.
#ifndef POLLY_TEST_FUZZ_PROBE_H
#define POLLY_TEST_FUZZ_PROBE_H

#include "fuzz_trial.h"

static void begin_trial(Trial next, int64_t smallest, int64_t largest) {
  trial = next;
  trial_is_defined = true;
  smallest_index = smallest;
  largest_index = largest;
  lowest_counter = highest_counter = digest = 0;
  seed_for(0);
  for (size_t i = 0; i < sizeof shades; i++)
    shades[i] = random_bits() >> 20;
}

static void require(bool condition) { trial_is_defined &= condition; }

// Marks a value that the nest may compute in an unsigned type.
static int64_t unwrapped(int64_t value) {
  trial_is_defined &= value >= 0 || smallest_index < 0;
  return value;
}

// Marks a value that a counter reaches.
static int64_t reached(int64_t value) {
  lowest_counter = MIN(lowest_counter, value);
  highest_counter = MAX(highest_counter, value);
  return value;
}

// Marks a value that the nest holds in a variable of an index type.
static int64_t held(int64_t value) {
  require(value >= smallest_index && value <= largest_index);
  return reached(value);
}

static int64_t below(int64_t subscript, int64_t extent) {
  trial_is_defined &= subscript >= 0 && subscript < extent;
  return subscript;
}

static int64_t checked_remainder(int64_t dividend, int64_t divisor) {
  require(divisor > 0);
  return divisor > 0 ? dividend % divisor : 0;
}

static void touch(Array *array, int64_t row, int64_t offset) {
  if (!array->touched) {
    array->touched = true;
    array->first = array->last = offset;
    array->first_row = array->last_row = row;
  }
  array->first = MIN(array->first, offset);
  array->last = MAX(array->last, offset);
  array->first_row = MIN(array->first_row, row);
  array->last_row = MAX(array->last_row, row);
}

// Only some arrays get the trial's odd pitch, so that each guard stands alone.
static int64_t pitch_for(char name, int64_t columns) {
  int64_t pitches[] = {columns, columns + 3, MAX(columns - 1, 0), 0,
                       smallest_index < 0 ? -columns : 1};
  seed_for(name);
  return pitches[random_below(2) ? trial.pitch : EXACT];
}

// What to add to all counters to bring them to a limit of their type.
static uint64_t counter_origin(uint64_t bottom, uint64_t top) {
  uint64_t origins[] = {0, bottom ? bottom - lowest_counter : 0,
                        MIN(top / 2 - 3, top - highest_counter),
                        top - highest_counter};
  return origins[trial.origin];
}

#endif
