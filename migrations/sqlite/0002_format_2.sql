-- Format 2. `src/backend/upgrade` fills in what SQL cannot work out.

-- The files of each run that loaded, which the next run's are compared with. A query counts as one file.
-- `name_shape` is the name without its digits, and `headers` a JSON list.
CREATE TABLE keybridge_run_files (
    run INTEGER NOT NULL,
    position INTEGER NOT NULL,
    feed TEXT NOT NULL,
    name TEXT NOT NULL,
    name_shape TEXT NOT NULL,
    content_hash TEXT NOT NULL,
    rows_hash TEXT NOT NULL,
    row_count INTEGER NOT NULL,
    ends_its_last_line TEXT NOT NULL,
    headers TEXT NOT NULL,
    PRIMARY KEY (run, position)
) WITHOUT ROWID;
CREATE INDEX keybridge_run_files_by_feed ON keybridge_run_files (feed, run);
CREATE INDEX keybridge_run_files_by_name ON keybridge_run_files (name, feed, run);
CREATE INDEX keybridge_run_files_by_shape ON keybridge_run_files (name_shape, feed, run);
CREATE INDEX keybridge_run_files_by_content ON keybridge_run_files (content_hash);
CREATE INDEX keybridge_run_files_by_rows ON keybridge_run_files (rows_hash);

-- Each way in which a feed's routing column has spelt a value that picks a country. An address is a feed and that value.
CREATE TABLE keybridge_routing_values (
    address TEXT NOT NULL,
    spelling TEXT NOT NULL,
    PRIMARY KEY (address, spelling)
) WITHOUT ROWID;

-- `line_hash` is set where the key could not be read. A line that was discarded once stops no deletes when it returns.
ALTER TABLE keybridge_rejects ADD COLUMN line_hash TEXT NOT NULL DEFAULT '';
ALTER TABLE keybridge_rejects ADD COLUMN discarded INTEGER NOT NULL DEFAULT 0;
CREATE INDEX keybridge_rejects_discarded ON keybridge_rejects (feed) WHERE discarded = 1;

-- The text of a line that was rejected as a whole. It may hold columns that were never declared, so readers have no
-- rights here.
CREATE TABLE keybridge_reject_lines (
    run INTEGER NOT NULL,
    position INTEGER NOT NULL,
    whole_line TEXT NOT NULL,
    PRIMARY KEY (run, position)
) WITHOUT ROWID;
INSERT INTO keybridge_reject_lines SELECT run, position, raw FROM keybridge_rejects WHERE cause = 'invalid' AND column_name = '';
UPDATE keybridge_rejects SET raw = '' WHERE cause = 'invalid' AND column_name = '';
