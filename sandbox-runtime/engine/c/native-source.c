/* The text of a function that has no source. Libraries search it for V8's spelling. */

static JSValue native_source(JSContext *ctx, JSValueConst function)
{
    JSClassID kind = JS_GetClassID(function);
    bool is_wrapper = kind == JS_CLASS_BOUND_FUNCTION || kind == JS_CLASS_PROXY;
    const char *name = is_wrapper ? NULL : get_func_name(ctx, function);
    DynBuf buffer;
    js_dbuf_init(ctx, &buffer);
    dbuf_printf(&buffer, "function %s() { [native code] }", name ? name : "");
    JS_FreeCString(ctx, name);
    return finish_text(ctx, &buffer);
}
