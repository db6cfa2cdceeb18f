/* Building a string from pieces of UTF-8. */

/* A TextSink whose target is a DynBuf. */
static void append_text(void *buffer, const char *text, size_t length)
{
    dbuf_put(buffer, (const uint8_t *)text, length);
}

/* Frees the buffer. */
static JSValue finish_text(JSContext *ctx, DynBuf *buffer)
{
    JSValue string = dbuf_error(buffer) ? JS_ThrowOutOfMemory(ctx)
                                        : JS_NewStringLen(ctx, (char *)buffer->buf, buffer->size);
    dbuf_free(buffer);
    return string;
}

static bool ends_line(int character)
{
    return character == '\n' || character == '\r' || character == CP_LS || character == CP_PS;
}
