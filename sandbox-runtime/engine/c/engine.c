/* QuickJS and its corrections as one object file, so that a linker cannot take one without the
   other. The corrections use the engine's private functions. */

#include "quickjs.c"

#include "text.c"

#include "callee.c"
#include "date.c"
#include "last-match.c"
#include "native-source.c"
#include "number.c"
#include "reflection.c"
#include "sort.c"
#include "stack.c"

/* Gives false if another copy of QuickJS made the context, or memory ran out. */
bool vendored_engine_correct(JSContext *ctx, const Hooks *hooks, const void *settings,
                             const char *own_files)
{
    if (ctx->rt->class_array[JS_CLASS_C_FUNCTION].call != js_call_c_function)
        return false;
    Corrections *corrections = js_mallocz(ctx, sizeof(Corrections));
    if (!corrections)
        return false;
    *corrections = (Corrections){
        .hooks = hooks,
        .settings = settings,
        .own_files = own_files,
        .own_files_length = strlen(own_files),
        .subject = js_empty_string(ctx->rt),
        .input = JS_UNDEFINED,
    };
    ctx->corrections = corrections;
    return define_last_match(ctx) && remove_inherited_stack(ctx) && replace_math_functions(ctx);
}
