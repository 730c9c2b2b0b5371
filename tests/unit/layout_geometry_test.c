// Polygon covers and touching rectangles, against plain slow versions of both.
#include "unit.h"

#include "base/array.h"
#include "base/random.h"
#include "geom/polygon.h"
#include "geom/touching.h"

enum { GRID = 24 };

static int32_t below(Random *random, int32_t bound) {
    return (int32_t)random_below(random, (uint32_t)bound);
}

// Of a point that lies on no edge.
static int winding_at(const Point *corners, int32_t count, double x, double y) {
    int winding = 0;
    for (int32_t i = 0; i < count; i++) {
        Point a = corners[i], b = corners[(i + 1) % count];
        if ((a.y < y) != (b.y < y) && a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y) < x)
            winding += a.y < y ? 1 : -1;
    }
    return winding;
}

static int covers_of(const Rect *rects, int32_t x, int32_t y) {
    int covers = 0;
    foreach (rect, rects)
        covers += rects_overlap(*rect, (Rect){x, y, x + 1, y + 1});
    return covers;
}

TEST(straight_polygons_are_covered_exactly_even_if_they_cross_themselves) {
    Random random = random_from_seed(1);
    for (int round = 0; round < 300; round++) {
        Point corners[12];
        for (int i = 0; i < 12; i += 2)
            corners[i] = (Point){below(&random, GRID), below(&random, GRID)};
        for (int i = 1; i < 12; i += 2)
            corners[i] = (Point){corners[(i + 1) % 12].x, corners[i - 1].y};
        Rect *rects = NULL;
        polygon_to_rects(corners, 12, 1, &rects);
        for (int32_t x = 0; x < GRID; x++)
            for (int32_t y = 0; y < GRID; y++)
                assert_int_equal(covers_of(rects, x, y),
                                 winding_at(corners, 12, x + 0.5, y + 0.5) != 0);
        arrfree(rects);
    }
}

TEST(a_slanted_edge_is_covered_within_one_stair) {
    Point diamond[] = {{10, 0}, {20, 10}, {10, 20}, {0, 10}};
    Rect *rects = NULL;
    polygon_to_rects(diamond, 4, 2, &rects);
    for (int32_t x = 0; x < GRID; x++)
        for (int32_t y = 0; y < GRID; y++) {
            int32_t distance = (abs(2 * x - 19) + abs(2 * y - 19)) / 2;
            if (distance <= 10 || distance > 12)
                assert_int_equal(covers_of(rects, x, y), distance <= 10);
        }
    arrfree(rects);
}

TEST(touching_agrees_with_trying_every_pair) {
    Random random = random_from_seed(2);
    for (int32_t count = 1; count < 2000; count = count * 3 / 2 + 1) {
        OwnedRect *rects = NULL;
        for (int32_t i = 0; i < count; i++) {
            int32_t x = below(&random, 600), y = below(&random, 600), length = below(&random, 60);
            Rect rect = i % 2 ? (Rect){x, y, x + length, y + 2} : (Rect){x, y, x + 2, y + length};
            arrput(rects, ((OwnedRect){rect, below(&random, 3), i - (i % 8 == 7)}));
        }
        int32_t *slow = sets_new(count), *fast = sets_new(count);
        foreach (a, rects)
            foreach (b, rects)
                if (a->layer == b->layer && rects_touch(a->rect, b->rect))
                    sets_join(slow, a->owner, b->owner);
        join_touching(rects, count, fast);
        for (int32_t i = 0; i < count; i++)
            assert_int_equal(set_of(fast, i), set_of(slow, i));
        free(slow);
        free(fast);
        arrfree(rects);
    }
}

// Ten billion crossings: a search that visits each does not finish.
TEST(a_mesh_is_joined_without_visiting_each_crossing) {
    const int32_t lines = 100000;
    OwnedRect *rects = NULL;
    for (int32_t i = 0; i < lines; i++) {
        arrput(rects, ((OwnedRect){{0, 9 * i, 9 * lines, 9 * i + 1}, 0, 2 * i}));
        arrput(rects, ((OwnedRect){{9 * i, 0, 9 * i + 1, 9 * lines}, 0, 2 * i + 1}));
    }
    int32_t *parents = sets_new(2 * lines);
    join_touching(rects, 2 * lines, parents);
    for (int32_t i = 0; i < 2 * lines; i++)
        assert_int_equal(set_of(parents, i), 0);
    free(parents);
    arrfree(rects);
}

// One bin would hold all but the outlier, and five billion pairs.
TEST(a_crowd_beside_an_outlier_gets_bins_of_its_own) {
    const int32_t side = 320, count = side * side;
    IndexedRect *rects = NULL;
    for (int32_t i = 0; i < count; i++) {
        int32_t x = 4 * (i % side), y = 4 * (i / side);
        arrput(rects, ((IndexedRect){{x, y, x + (i % 2 ? 1 : 4), y + 1}, i}));
    }
    arrput(rects, ((IndexedRect){{1 << 30, 1 << 30, 1 << 30, 1 << 30}, count}));
    int32_t *parents = sets_new(count + 1);
    join_touching_on_layer(rects, count + 1, parents);
    for (int32_t i = 0; i <= count; i++)
        assert_int_equal(set_of(parents, i), i - i % 2);
    free(parents);
    arrfree(rects);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(straight_polygons_are_covered_exactly_even_if_they_cross_themselves),
        cmocka_unit_test(a_slanted_edge_is_covered_within_one_stair),
        cmocka_unit_test(touching_agrees_with_trying_every_pair),
        cmocka_unit_test(a_crowd_beside_an_outlier_gets_bins_of_its_own),
        cmocka_unit_test(a_mesh_is_joined_without_visiting_each_crossing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
