long sum_below(int limit);
