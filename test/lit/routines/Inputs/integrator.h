typedef double (*integrand)(double);

#pragma acc routine seq
double shifted(double x);
#pragma acc routine seq
double through_global(double x);

void choose(integrand function);
double sum_of(integrand function, int n);
