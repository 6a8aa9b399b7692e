#define AMOUNT STEP
