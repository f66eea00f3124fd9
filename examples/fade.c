/* Fades one photograph into another. This is ordinary C: nothing in it mentions PIM. */

#include <stdio.h>
#include <stdlib.h>

void fade(float *picture, const float *other, size_t pixels, float amount)
{
    for (size_t i = 0; i < pixels; i++)
        picture[i] += amount * (other[i] - picture[i]);
}

int main(void)
{
    const size_t width = 3840, height = 2160, pixels = width * height;
    float *day = malloc(pixels * sizeof *day), *night = malloc(pixels * sizeof *night);
    if (!day || !night)
        abort();
    for (size_t i = 0; i < pixels; i++) {
        day[i] = (float)(128 + i % 128);
        night[i] = (float)(i % 64);
    }

    fade(day, night, pixels, 0.25F);

    double light = 0;
    for (size_t i = 0; i < pixels; i++)
        light += day[i];
    printf("mean brightness: %.3f\n", light / (double)pixels);
    free(day);
    free(night);
}
