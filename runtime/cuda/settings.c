/* HEDDLE_DEVICE and HEDDLE_SHARES. */
#include "runtime/cuda/devices.h"

#include <stdlib.h>
#include <string.h>

static DeviceSettings settings;

static void read_shares(const char *text)
{
    settings.measures_shares = strcmp(text, "measured") == 0;
    double on_devices = 0;
    for (const char *at = text; !settings.measures_shares; at++) {
        char *end;
        double share = strtod(at, &end);
        bool is_number = end != at && share >= 0 && share < 1e15;
        end += strspn(end, " ");
        on_devices += settings.share_count ? share : 0;
        if (!is_number || (*end ? *end != ',' : on_devices <= 0) || settings.share_count == MOST_SPACES)
            heddle_fail("HEDDLE_SHARES is '%s', but must be 'measured', or the speeds of the threads and of up to %d "
                        "devices, as in '1,8,8'",
                        text, MOST_SPACES - 1);
        settings.shares[settings.share_count++] = share;
        if (!*(at = end))
            return;
    }
}

/* This comes before the program's own code, which may change its environment or its locale. */
__attribute__((constructor(102))) static void read_settings(void)
{
    const char *use = getenv("HEDDLE_DEVICE"), *shares = getenv("HEDDLE_SHARES");
    settings.is_off = use && strcmp(use, "off") == 0;
    settings.is_required = use && strcmp(use, "require") == 0;
    if (use && *use && !settings.is_off && !settings.is_required && strcmp(use, "auto") != 0)
        heddle_fail("HEDDLE_DEVICE is '%s', but must be 'auto', 'require' or 'off'", use);
    if (shares && *shares)
        read_shares(shares);
}

const DeviceSettings *heddle_device_settings(void)
{
    return &settings;
}
