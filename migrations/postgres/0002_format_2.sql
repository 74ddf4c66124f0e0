-- Format 2. `src/backend/upgrade` fills in what SQL cannot work out.

-- The files of each run that loaded, which the next run's are compared with. A query counts as one file.
-- `name_shape` is the name without its digits, and `headers` a JSON list.
CREATE TABLE keybridge.run_files (
    run bigint NOT NULL,
    position bigint NOT NULL,
    feed text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL,
    name_shape text COLLATE "C" NOT NULL,
    content_hash text COLLATE "C" NOT NULL,
    rows_hash text COLLATE "C" NOT NULL,
    row_count bigint NOT NULL,
    ends_its_last_line text COLLATE "C" NOT NULL,
    headers text COLLATE "C" NOT NULL,
    PRIMARY KEY (run, position)
);
CREATE INDEX run_files_by_feed ON keybridge.run_files (feed, run);
CREATE INDEX run_files_by_name ON keybridge.run_files (name, feed, run);
CREATE INDEX run_files_by_shape ON keybridge.run_files (name_shape, feed, run);
CREATE INDEX run_files_by_content ON keybridge.run_files (content_hash);
CREATE INDEX run_files_by_rows ON keybridge.run_files (rows_hash);

-- Each way in which a feed's routing column has spelt a value that picks a country. An address is a feed and that value.
CREATE TABLE keybridge.routing_values (
    address text COLLATE "C" NOT NULL,
    spelling text COLLATE "C" NOT NULL,
    PRIMARY KEY (address, spelling)
);

-- `line_hash` is set where the key could not be read. A line that was discarded once stops no deletes when it returns.
ALTER TABLE keybridge.rejects ADD COLUMN line_hash text COLLATE "C" NOT NULL DEFAULT '';
ALTER TABLE keybridge.rejects ADD COLUMN discarded bigint NOT NULL DEFAULT 0;
CREATE INDEX rejects_discarded ON keybridge.rejects (feed) WHERE discarded = 1;

-- The text of a line that was rejected as a whole. It may hold columns that were never declared, so readers have no
-- rights here.
CREATE TABLE keybridge.reject_lines (
    run bigint NOT NULL,
    position bigint NOT NULL,
    whole_line text COLLATE "C" NOT NULL,
    PRIMARY KEY (run, position)
);
INSERT INTO keybridge.reject_lines SELECT run, position, raw FROM keybridge.rejects WHERE cause = 'invalid' AND column_name = '';
UPDATE keybridge.rejects SET raw = '' WHERE cause = 'invalid' AND column_name = '';
