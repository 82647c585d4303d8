// Leaks on purpose, to show that the sanitizer's settings would catch a leak of the library's.

#include "check.h"

int main(void) {
    for (int i = 0; i < 10; i++) ad_call(NULL, "open", NULL, &reply);
    return 0;
}
