/* Fills and indexes a table in memory, then queries it. */
#include "report.h"
#include <sqlite3.h>
#include <string.h>

static const char *const scripts[PHASES] = {
    "CREATE TABLE t(id INTEGER PRIMARY KEY, k INTEGER, x REAL, name TEXT);"
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 30000)"
    "  INSERT INTO t SELECT i, i * 7919 % 1009, i * 0.37 + 1.0 / i, hex(i * 2654435761) FROM n;"
    "CREATE INDEX by_name ON t(name); CREATE INDEX by_k ON t(k);",
    "SELECT k, count(*), sum(x), avg(x * x + x), round(max(x), 3) FROM t GROUP BY k;"
    "SELECT count(*) FROM t WHERE name LIKE '%3132%' OR instr(lower(name), '3939');"
    "SELECT sum(a.x - b.x) FROM t a JOIN t b ON b.id = a.k + 1;"
    "SELECT printf('%.15g', x), json_object('n', name) FROM t ORDER BY substr(name, 9), id LIMIT 2000;"
    "PRAGMA integrity_check;",
};

static int row(void *unused, int count, char **values, char **names) {
  (void)unused, (void)names;
  while (count--)
    absorb(values[count], strlen(values[count]));
  return 0;
}

int main(void) {
  for (int round = 0; round < ROUNDS; round++) {
    sqlite3 *database;
    sqlite3_open(":memory:", &database);
    for (int phase = 0; phase < PHASES; phase++) {
      start();
      if (sqlite3_exec(database, scripts[phase], row, NULL, NULL))
        return fprintf(stderr, "%s\n", sqlite3_errmsg(database)), 1;
      stop(phase);
    }
    sqlite3_close(database);
  }
  report("fill", "query");
  return 0;
}
