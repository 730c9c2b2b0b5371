// Makes a network's probabilities match how often it is right on nets that it did not learn from.
#ifndef FABVEIL_SPLIT_MODEL_CALIBRATION_H
#define FABVEIL_SPLIT_MODEL_CALIBRATION_H

#include "nn/model.h"
#include "split/design/choice.h"

// One sink fragment's candidates, and the truth.
typedef struct {
    const Connection *candidates;
    int32_t count;
    int32_t true_source;
} CalibrationSample;

// Stores in the model the correction that fits the examples best; with too few, it keeps its own.
void calibration_fit(Model *model, const CalibrationSample *examples, int32_t count);

// Corrects the probabilities in place. Their order stays.
void calibration_apply(Model *model, Connection *candidates);

#endif
