/* An array whose length the test does not see. */
double unsized[400];
