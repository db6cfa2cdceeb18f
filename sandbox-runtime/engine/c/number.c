/* Numbers whose digits the standard leaves to the engine. */

static JSValue radix_text(JSContext *ctx, double number, int radix)
{
    DynBuf buffer;
    js_dbuf_init(ctx, &buffer);
    ctx->corrections->hooks->radix_text(number, radix, append_text, &buffer);
    return finish_text(ctx, &buffer);
}

/* Reads parseInt's text again if the result is too large to be exact. */
static void round_as_v8(JSContext *ctx, JSValue *number, const char *text, int radix)
{
    bool must_be_nearest = radix == 10 || (radix & (radix - 1)) == 0;
    if (must_be_nearest || !JS_TAG_IS_FLOAT64(JS_VALUE_GET_TAG(*number)))
        return;
    double nearest = JS_VALUE_GET_FLOAT64(*number);
    if (fabs(nearest) >= 0x1p53)
        *number = js_float64(copysign(ctx->corrections->hooks->parse_digits(text, radix), nearest));
}

static JSValue math_hypot(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    double *numbers = js_malloc(ctx, (argc + 1) * sizeof(double));
    if (!numbers)
        return JS_EXCEPTION;
    int count = 0;
    while (count < argc && !JS_ToFloat64(ctx, &numbers[count], argv[count]))
        count++;
    JSValue length =
        count < argc ? JS_EXCEPTION : js_number(ctx->corrections->hooks->hypot(numbers, count));
    js_free(ctx, numbers);
    return length;
}

static bool replace_function(JSContext *ctx, JSValueConst owner, const char *name, int length,
                             JSCFunctionEnum kind, JSCFunctionType code)
{
    JSValue function = JS_NewCFunction2(ctx, code.generic, name, length, kind, 0);
    return !JS_IsException(function) && JS_SetPropertyStr(ctx, owner, name, function) > 0;
}

static bool replace_math_functions(JSContext *ctx)
{
    const Hooks *hooks = ctx->corrections->hooks;
    JSValue math = JS_GetPropertyStr(ctx, ctx->global_obj, "Math");
    bool is_done =
        replace_function(ctx, math, "hypot", 2, JS_CFUNC_generic,
                         (JSCFunctionType){ .generic = math_hypot }) &&
        replace_function(ctx, math, "atan2", 2, JS_CFUNC_f_f_f,
                         (JSCFunctionType){ .f_f_f = hooks->atan2 });
    for (size_t at = 0; is_done && at < hooks->math_function_count; at++) {
        MathFunction function = hooks->math_functions[at];
        is_done = replace_function(ctx, math, function.name, 1, JS_CFUNC_f_f,
                                   (JSCFunctionType){ .f_f = function.compute });
    }
    JS_FreeValue(ctx, math);
    return is_done;
}
