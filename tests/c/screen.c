// Shows a page, and saves a picture of screen 0 for each character that it reads. Usage: screen URL FILE

#include "check.h"

int main(int argc, char **argv) {
    CHECK(argc == 3);
    AdAdapter *adapter = ad_adapter_create();
    OK(ad_open(adapter, argv[1], out()));
    OK(ad_call(adapter, "show", NULL, out()));
    for (int asked = getchar(); asked != EOF; asked = getchar()) {
        AdImageBuffer *image;
        OK(ad_screenshot(adapter, &(AdScreenshotTarget){.kind = AD_SCREENSHOT_KIND_SCREEN}, &image));
        FILE *file = fopen(argv[2], "wb");
        CHECK(file && fwrite(ad_image_buffer_data(image), ad_image_buffer_size(image), 1, file) == 1 && fclose(file) == 0);
        ad_image_buffer_free(image);
        CHECK(puts("saved") != EOF && fflush(stdout) == 0);
    }
    return 0;
}
