/* Local time and date parsing. QuickJS asks the C library for whole minutes, and takes a local
   time for an instant when it does. */

#undef set_date_fields

#define MINUTE 60000
#define CALENDAR_CYCLE (146097.0 * 1440 * MINUTE)

static void to_local_time(JSContext *ctx, int64_t *time, int64_t *minutes_ahead)
{
    const Corrections *own = ctx->corrections;
    int32_t offset = own->hooks->offset_at_instant(own->settings, *time);
    *time += offset;
    *minutes_ahead = offset / MINUTE;
}

static JSValue minutes_behind_utc(JSContext *ctx, double time)
{
    int64_t local = time, minutes_ahead;
    to_local_time(ctx, &local, &minutes_ahead);
    return js_int64(-minutes_ahead);
}

/* The fields' time as if in UTC. An offset can bring a time from just outside the range of a Date
   into it, so at the ends the engine is asked about the same date 400 years further in. */
static double unclipped_time(double *fields)
{
    double time = set_date_fields(fields, false);
    for (int cycles = -1; isnan(time) && cycles <= 1; cycles += 2) {
        double moved[7];
        memcpy(moved, fields, sizeof(moved));
        moved[0] += 400 * cycles;
        time = set_date_fields(moved, false) - cycles * CALENDAR_CYCLE;
    }
    return time;
}

static double time_of_fields(JSContext *ctx, double *fields, bool is_local)
{
    const Corrections *own = ctx->corrections;
    if (!own || !is_local)
        return set_date_fields(fields, is_local);
    double local = unclipped_time(fields);
    return time_clip(local - own->hooks->offset_at_local_time(own->settings, local));
}

static JSValue with_zone_name(JSContext *ctx, JSValueConst date, const char *text, int length)
{
    const Corrections *own = ctx->corrections;
    double time;
    DynBuf buffer;
    if (JS_ThisTimeValue(ctx, &time, date))
        return JS_EXCEPTION;
    js_dbuf_init(ctx, &buffer);
    dbuf_printf(&buffer, "%.*s (", length, text);
    own->hooks->zone_name(own->settings, time, append_text, &buffer);
    dbuf_putc(&buffer, ')');
    return finish_text(ctx, &buffer);
}

/* Frees the string. */
static JSValue parse_date(JSContext *ctx, JSValue string)
{
    JSString *flat = JS_VALUE_GET_STRING(string);
    Text text = { strv(flat), flat->len, flat->is_wide_char };
    double fields[7], offset;
    bool is_date = ctx->corrections->hooks->parse_date(text, fields, &offset);
    JS_FreeValue(ctx, string);
    if (!is_date)
        return JS_NAN;
    return js_number(isnan(offset) ? time_of_fields(ctx, fields, true)
                                   : time_clip(unclipped_time(fields) - offset));
}

/* Converts each value for the effects of that. It gives false if one threw. */
static bool are_numbers(JSContext *ctx, JSValueConst *values, int count)
{
    double unused;
    for (int at = 0; at < count; at++)
        if (JS_ToFloat64(ctx, &unused, values[at]))
            return false;
    return true;
}
