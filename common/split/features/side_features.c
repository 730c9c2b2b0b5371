#include "split/features/side_features.h"

#include "split/features/netlist_neighbours.h"

// Signed so that positive means "already heading for the other pin".
void side_codes(const FeatureContext *context, int32_t v, SideCodes towards[3][3]) {
    const VirtualPinGeometry *vpin = &context->vpins.items[v];
    TrackPlace place = context->congestion.places[v];
    Point pad =
        rect_centre(turned_rect(context->vpins.turned, context->design->virtual_pins[v].pad));
    Point offsets[] = {vpin->last_wire,
                       vpin->lower_wire,
                       {vpin->at.x - vpin->pin_at.x, vpin->at.y - vpin->pin_at.y},
                       {vpin->at.x - vpin->centre.x, vpin->at.y - vpin->centre.y},
                       {pad.x - vpin->at.x, pad.y - vpin->at.y}};
    float x[COUNT_OF(offsets)], y[COUNT_OF(offsets)];
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        x[i] = log_length(context, offsets[i].x);
        y[i] = log_length(context, offsets[i].y);
    }
    float below = log_length(context, place.free_below),
          above = log_length(context, place.free_above);
    Pull pull = feol_pull(context, vpin->cell);
    float ahead[] = {below, (below + above) / 2, above};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            float across = (float)(i - 1), along = (float)(j - 1);
            towards[i][j] = (SideCodes){
                .side_last_across = feature_code(across * x[0]),
                .side_last_along = feature_code(along * y[0]),
                .side_lower = feature_code(across * x[1] + along * y[1]),
                .side_pin_across = feature_code(across * x[2]),
                .side_pin_along = feature_code(along * y[2]),
                .side_centre_across = feature_code(across * x[3]),
                .side_centre_along = feature_code(along * y[3]),
                .side_pad = feature_code(across * x[4] + along * y[4]),
                .side_free_ahead = feature_code(ahead[j]),
                .side_free_behind = feature_code(ahead[2 - j]),
                .side_pull_across = feature_code(across * pull.across),
                .side_pull_along = feature_code(along * pull.along),
            };
        }
}
