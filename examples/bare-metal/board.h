#ifndef BOARD_H
#define BOARD_H

void board_print(const char *text);

/* The board calls this after reset. 0 is success. */
int main(void);

#endif
