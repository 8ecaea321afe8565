/* Measures the stack and the heap that one call takes. */
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define STACK_BYTES ((size_t)1 << 20)
#define PAINT 0xc9

typedef struct {
    size_t live, peak;
} heap_gauge;

/* The memory is dirty, so that nothing can count on zeros. */
void *gauge_allocate(void *user, size_t size)
{
    heap_gauge *heap = user;
    void *memory = malloc(size);
    if (!memory)
        return NULL;
    heap->live += size;
    heap->peak = heap->live > heap->peak ? heap->live : heap->peak;
    return memset(memory, PAINT, size);
}

void gauge_release(void *user, void *memory, size_t size)
{
    ((heap_gauge *)user)->live -= size;
    free(memory);
}

/* The API's functions take up to six word-sized arguments, and ignore any surplus. */
typedef int any_function(void *, void *, void *, void *, void *, void *);

typedef struct {
    any_function *function;
    void *const *arguments;
    int status;
    uintptr_t top;
} call;

static void *gauge_thread(void *state)
{
    call *c = state;
    void *const *a = c->arguments;
    c->top = (uintptr_t)__builtin_frame_address(0);
    c->status = c->function(a[0], a[1], a[2], a[3], a[4], a[5]);
    return NULL;
}

/* Runs the function on a painted stack. Returns the bytes that it used, or 0 if it could not. */
size_t gauge_call(int *status, any_function *function, void *const *arguments)
{
    call c = {function, arguments, 0, 0};
    pthread_attr_t attributes;
    pthread_t thread;
    size_t used = 0;
    uint8_t *stack = aligned_alloc(1 << 16, STACK_BYTES);
    if (stack && !pthread_attr_init(&attributes)) {
        memset(stack, PAINT, STACK_BYTES);
        if (!pthread_attr_setstack(&attributes, stack, STACK_BYTES) &&
            !pthread_create(&thread, &attributes, gauge_thread, &c) &&
            !pthread_join(thread, NULL)) {
            const uint8_t *lowest = stack;
            while (*lowest == PAINT)
                lowest++;
            used = c.top - (uintptr_t)lowest;
        }
        pthread_attr_destroy(&attributes);
    }
    free(stack);
    *status = c.status;
    return used;
}

int gauge_frame_within_limit(void)
{
    volatile uint8_t frame[63 * 1024];
    frame[0] = 0;
    return frame[0];
}

/* A planted fault: one frame that is over the limit. */
int gauge_deep_frame(void)
{
    volatile uint8_t frame[65 * 1024];
    frame[0] = 0;
    return frame[0];
}
