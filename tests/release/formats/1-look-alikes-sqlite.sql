BEGIN TRANSACTION;
CREATE TABLE "dwh_de_article_legacy" ("_source_key" TEXT NOT NULL, "id" TEXT, "name" TEXT, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
INSERT INTO "dwh_de_article_legacy" VALUES('ab100','ab100','Old Mug');
INSERT INTO "dwh_de_article_legacy" VALUES('cd200','cd200','Old Cup');
CREATE TABLE "dwh_de_article_loaded" ("_source_key" TEXT NOT NULL, "id" TEXT, "name" TEXT, "id_source" TEXT, "_deleted_fg" INTEGER, "_valid_from" TEXT, "_replaced_on" TEXT, "_run" INTEGER, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
INSERT INTO "dwh_de_article_loaded" VALUES('7','7','Plate','7',0,'1900-01-01 00:00:00',NULL,1);
INSERT INTO "dwh_de_article_loaded" VALUES('AB100','AB100','New Lamp','AB100',0,'1900-01-01 00:00:00',NULL,1);
INSERT INTO "dwh_de_article_loaded" VALUES('n2','cd200','Cup','n2',0,'2026-01-01 00:00:00','2026-01-01 00:00:00',1);
CREATE TABLE "dwh_de_article_past" ("_source_key" TEXT NOT NULL, "id" TEXT, "name" TEXT, "id_source" TEXT, "_deleted_fg" INTEGER, "_valid_from" TEXT, "_valid_to" TEXT, PRIMARY KEY ("_source_key", "_valid_from")) WITHOUT ROWID;
CREATE TABLE "dwh_de_sale_legacy" ("_source_key" TEXT NOT NULL, "doc" TEXT, "plant" TEXT, "article" TEXT, "net" TEXT, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
CREATE TABLE "dwh_de_sale_loaded" ("_source_key" TEXT NOT NULL, "doc" TEXT, "plant" TEXT, "article" TEXT, "net" TEXT, "article_source" TEXT, "_deleted_fg" INTEGER, "_valid_from" TEXT, "_replaced_on" TEXT, "_run" INTEGER, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
INSERT INTO "dwh_de_sale_loaded" VALUES('S1','S1','1000','AB100','10','AB100',0,NULL,NULL,2);
INSERT INTO "dwh_de_sale_loaded" VALUES('S3','S3','1000','cd200','3000','n2',0,NULL,NULL,2);
CREATE TABLE keybridge_adoptions (
    feed TEXT NOT NULL,
    country TEXT NOT NULL,
    adopted TEXT NOT NULL,
    columns TEXT NOT NULL,
    identity TEXT NOT NULL PRIMARY KEY
) WITHOUT ROWID;
CREATE TABLE keybridge_change_rows (
    change INTEGER NOT NULL,
    position INTEGER NOT NULL,
    target TEXT NOT NULL,
    before TEXT NOT NULL,
    after TEXT NOT NULL,
    PRIMARY KEY (change, position)
) WITHOUT ROWID;
INSERT INTO "keybridge_change_rows" VALUES(1,1,'countries','','{"country":"DE","name":"Germany"}');
INSERT INTO "keybridge_change_rows" VALUES(2,1,'rules','','{"attribute":"plant","value":"1000","country":"DE"}');
INSERT INTO "keybridge_change_rows" VALUES(3,1,'legacy DE article','','{"id":"ab100","name":"Old Mug"}');
INSERT INTO "keybridge_change_rows" VALUES(3,2,'legacy DE article','','{"id":"cd200","name":"Old Cup"}');
INSERT INTO "keybridge_change_rows" VALUES(4,1,'mappings','','{"domain":"article","country":"DE","new_id":"n2","old_id":"cd200","role":"main"}');
INSERT INTO "keybridge_change_rows" VALUES(5,1,'rejects','{"run":"1","position":"1","feed":"article","raw":"8,Bowl, Deep,SECRET1"}','');
CREATE TABLE keybridge_changes (
    change INTEGER NOT NULL PRIMARY KEY,
    status TEXT NOT NULL,
    at TEXT NOT NULL,
    author TEXT NOT NULL,
    summary TEXT NOT NULL,
    reason TEXT NOT NULL,
    row_count INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    decided_by TEXT NOT NULL,
    decided_at TEXT NOT NULL,
    comment TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO "keybridge_changes" VALUES(1,'committed','2027-01-01 05:03:44.478995','fixture','import countries','start',1,'{"committed":false,"change":null,"proposal":null,"undoes":null,"blocked":false,"summary":"import countries","notes":["text, UTF-8, separator \",\", header on line 1"],"added":1,"changed":0,"removed":0,"edits":[{"table":"countries","before":null,"after":[["country","DE"],["name","Germany"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}','','','');
INSERT INTO "keybridge_changes" VALUES(2,'committed','2027-01-01 05:03:44.531025','fixture','import rules','plants',1,'{"committed":false,"change":null,"proposal":null,"undoes":null,"blocked":false,"summary":"import rules","notes":["text, UTF-8, separator \",\", header on line 1"],"added":1,"changed":0,"removed":0,"edits":[{"table":"rules","before":null,"after":[["attribute","plant"],["value","1000"],["country","DE"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}','','','');
INSERT INTO "keybridge_changes" VALUES(3,'committed','2027-01-01 05:03:44.567037','fixture','import article history','',2,'{"committed":false,"change":null,"proposal":null,"undoes":null,"blocked":false,"summary":"import article history","notes":["text, UTF-8, separator \",\", header on line 1"],"added":2,"changed":0,"removed":0,"edits":[{"table":"legacy DE article","before":null,"after":[["id","ab100"],["name","Old Mug"]]},{"table":"legacy DE article","before":null,"after":[["id","cd200"],["name","Old Cup"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}','','','');
INSERT INTO "keybridge_changes" VALUES(4,'committed','2027-01-01 05:03:44.619049','fixture','import mappings','migration',1,'{"committed":false,"change":null,"proposal":null,"undoes":null,"blocked":false,"summary":"import mappings","notes":["text, UTF-8, separator \",\", header on line 1"],"added":1,"changed":0,"removed":0,"edits":[{"table":"mappings","before":null,"after":[["domain","article"],["country","DE"],["new_id","n2"],["old_id","cd200"],["role","main"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}','','','');
INSERT INTO "keybridge_changes" VALUES(5,'committed','2027-01-01 05:03:44.727144','fixture','discard: 1 held row','known',1,'{"committed":false,"change":null,"proposal":null,"undoes":null,"blocked":false,"summary":"discard: 1 held row","notes":[],"added":0,"changed":0,"removed":1,"edits":[{"table":"rejects","before":[["run","1"],["position","1"],["feed","article"],["raw","8,Bowl, Deep,SECRET1"]],"after":null}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}','','','');
CREATE TABLE keybridge_countries (
    country TEXT NOT NULL PRIMARY KEY,
    name TEXT NOT NULL,
    languages TEXT NOT NULL,
    letter TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO "keybridge_countries" VALUES('DE','Germany','','');
CREATE TABLE keybridge_decisions (
    feed TEXT NOT NULL,
    source_key TEXT NOT NULL,
    country TEXT NOT NULL,
    decision TEXT NOT NULL,
    run TEXT NOT NULL,
    address TEXT NOT NULL,
    PRIMARY KEY (address, country)
) WITHOUT ROWID;
CREATE TABLE keybridge_held_totals (
    address TEXT NOT NULL,
    subject TEXT NOT NULL,
    currency TEXT NOT NULL,
    since TEXT NOT NULL,
    feed TEXT NOT NULL,
    cause TEXT NOT NULL,
    value TEXT NOT NULL,
    country TEXT NOT NULL,
    row_count INTEGER NOT NULL,
    amount TEXT NOT NULL,
    PRIMARY KEY (address, subject, currency, since)
) WITHOUT ROWID;
INSERT INTO "keybridge_held_totals" VALUES('sale~','','','2026-01-02 00:00:00','sale','','','',1,'200');
INSERT INTO "keybridge_held_totals" VALUES('saleinvalid~S4,1000,7,1,5,SECRET2','','','2026-01-02 00:00:00','sale','invalid','S4,1000,7,1,5,SECRET2','',1,'0');
INSERT INTO "keybridge_held_totals" VALUES('saleno_country041000','plant','','2026-01-02 00:00:00','sale','no_country','1000','',1,'200');
CREATE TABLE keybridge_historic_ids (
    address TEXT NOT NULL,
    year TEXT NOT NULL,
    origin TEXT NOT NULL,
    domain TEXT NOT NULL,
    country TEXT NOT NULL,
    id TEXT NOT NULL,
    label TEXT NOT NULL,
    row_count INTEGER NOT NULL,
    PRIMARY KEY (address, year, origin)
) WITHOUT ROWID;
INSERT INTO "keybridge_historic_ids" VALUES('articleDE~ab100','','articleid','article','DE','ab100','Old Mug',1);
INSERT INTO "keybridge_historic_ids" VALUES('articleDE~cd200','','articleid','article','DE','cd200','Old Cup',1);
CREATE TABLE "keybridge_holds_article" ("_source_key" TEXT NOT NULL, "country" TEXT NOT NULL, "position" INTEGER, "cause" TEXT NOT NULL, "value" TEXT NOT NULL, "subject" TEXT NOT NULL, "detail" TEXT NOT NULL, "causes" TEXT NOT NULL, "amount" TEXT NOT NULL, "currency" TEXT NOT NULL, "since" TEXT NOT NULL, PRIMARY KEY ("_source_key", "country", "position")) WITHOUT ROWID;
CREATE TABLE "keybridge_holds_sale" ("_source_key" TEXT NOT NULL, "country" TEXT NOT NULL, "position" INTEGER, "cause" TEXT NOT NULL, "value" TEXT NOT NULL, "subject" TEXT NOT NULL, "detail" TEXT NOT NULL, "causes" TEXT NOT NULL, "amount" TEXT NOT NULL, "currency" TEXT NOT NULL, "since" TEXT NOT NULL, PRIMARY KEY ("_source_key", "country", "position")) WITHOUT ROWID;
INSERT INTO "keybridge_holds_sale" VALUES('S2','',0,'no_country','1000','plant','','no_country','200','','2026-01-02 00:00:00');
CREATE TABLE keybridge_mappings (
    domain TEXT NOT NULL,
    country TEXT NOT NULL,
    year TEXT NOT NULL,
    new_id TEXT NOT NULL,
    old_id TEXT NOT NULL,
    role TEXT NOT NULL,
    note TEXT NOT NULL,
    new_address TEXT NOT NULL,
    old_address TEXT NOT NULL,
    PRIMARY KEY (new_address, year, old_address)
) WITHOUT ROWID;
INSERT INTO "keybridge_mappings" VALUES('article','DE','','n2','cd200','main','','articleDE~n2','articleDE~cd200');
CREATE TABLE keybridge_meta (
    name TEXT NOT NULL PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO "keybridge_meta" VALUES('definition','domains.article.leading_zeros = "ignore"
feeds.article.kind = "master"
feeds.article.mode = "full"
feeds.article.key = ["id"]
feeds.article.country = "all"
feeds.article.label = "name"
feeds.article.columns.id = { domain = "article" }
feeds.article.columns.name = "text"
feeds.sale.kind = "fact"
feeds.sale.mode = "delta"
feeds.sale.key = ["doc"]
feeds.sale.country = { rule = "plant", column = "plant" }
feeds.sale.amount = { column = "net" }
feeds.sale.columns.doc = "text"
feeds.sale.columns.plant = "text"
feeds.sale.columns.article = { references = "article" }
feeds.sale.columns.net = "decimal"
');
INSERT INTO "keybridge_meta" VALUES('format','1');
CREATE TABLE keybridge_objects (
    schema_name TEXT NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    PRIMARY KEY (schema_name, name)
) WITHOUT ROWID;
INSERT INTO "keybridge_objects" VALUES('dwh','article','VIEW','bad9dbcbc73b1f96');
INSERT INTO "keybridge_objects" VALUES('dwh','article_held','VIEW','2a21f0a9fdedc050');
INSERT INTO "keybridge_objects" VALUES('dwh','article_versions','VIEW','6445e80003f2a934');
INSERT INTO "keybridge_objects" VALUES('dwh','sale','VIEW','580b96f73a609d80');
INSERT INTO "keybridge_objects" VALUES('dwh','sale_held','VIEW','f402ee58522cb681');
INSERT INTO "keybridge_objects" VALUES('dwh_de','article','VIEW','bad9dbcbc73b1f96');
INSERT INTO "keybridge_objects" VALUES('dwh_de','article_legacy','TABLE','9094c2755e399a00');
INSERT INTO "keybridge_objects" VALUES('dwh_de','article_loaded','TABLE','c6c1645ae8c966a4');
INSERT INTO "keybridge_objects" VALUES('dwh_de','article_past','TABLE','23a8ed9d4c2d9a84');
INSERT INTO "keybridge_objects" VALUES('dwh_de','by_026c426353e98abd','INDEX','de29db1c9b2452ed');
INSERT INTO "keybridge_objects" VALUES('dwh_de','by_0fe1d157c660dcfd','INDEX','d0c88d0a992b5495');
INSERT INTO "keybridge_objects" VALUES('dwh_de','by_249822ca620ad9bf','INDEX','344ae5c939a85844');
INSERT INTO "keybridge_objects" VALUES('dwh_de','by_f6d821c142875bfc','INDEX','35040e3ace7bed05');
INSERT INTO "keybridge_objects" VALUES('dwh_de','sale','VIEW','580b96f73a609d80');
INSERT INTO "keybridge_objects" VALUES('dwh_de','sale_legacy','TABLE','97305788ffda0bdb');
INSERT INTO "keybridge_objects" VALUES('dwh_de','sale_loaded','TABLE','689437e9eaf5f4ec');
INSERT INTO "keybridge_objects" VALUES('keybridge','by_5889c9c3e0363a98','INDEX','cbb9e07a789c8e8f');
INSERT INTO "keybridge_objects" VALUES('keybridge','by_fe482a43877309ad','INDEX','674532e7405de41f');
INSERT INTO "keybridge_objects" VALUES('keybridge','holds_article','TABLE','abad0863dfc60aea');
INSERT INTO "keybridge_objects" VALUES('keybridge','holds_sale','TABLE','da4e160e86cf14e9');
INSERT INTO "keybridge_objects" VALUES('ods','article','TABLE','0e5b99eece6c339b');
INSERT INTO "keybridge_objects" VALUES('ods','article_past','TABLE','92c495575497a999');
INSERT INTO "keybridge_objects" VALUES('ods','by_5235c2d7f6e866b1','INDEX','4f3be755209b534e');
INSERT INTO "keybridge_objects" VALUES('ods','by_9ff8c825d45184f5','INDEX','660601ebed7755db');
INSERT INTO "keybridge_objects" VALUES('ods','sale','TABLE','97b63b39f6fc670e');
INSERT INTO "keybridge_objects" VALUES('ref','countries','VIEW','1c5d504ed71e2110');
INSERT INTO "keybridge_objects" VALUES('ref','mappings','VIEW','70afe457711f3e66');
INSERT INTO "keybridge_objects" VALUES('ref','ranges','VIEW','a026aae81e50482f');
INSERT INTO "keybridge_objects" VALUES('ref','rules','VIEW','b5d604acfafc7a56');
CREATE TABLE keybridge_ranges (
    domain TEXT NOT NULL,
    name TEXT NOT NULL,
    "from" TEXT NOT NULL,
    "to" TEXT NOT NULL,
    countries TEXT NOT NULL,
    from_year TEXT NOT NULL,
    to_year TEXT NOT NULL,
    note TEXT NOT NULL,
    identity TEXT NOT NULL PRIMARY KEY
) WITHOUT ROWID;
CREATE TABLE keybridge_rejects (
    run INTEGER NOT NULL,
    position INTEGER NOT NULL,
    feed TEXT NOT NULL,
    source_key TEXT NOT NULL,
    cause TEXT NOT NULL,
    file TEXT NOT NULL,
    line INTEGER NOT NULL,
    column_name TEXT NOT NULL,
    raw TEXT NOT NULL,
    message TEXT NOT NULL,
    since TEXT NOT NULL,
    address TEXT NOT NULL,
    PRIMARY KEY (run, position)
) WITHOUT ROWID;
INSERT INTO "keybridge_rejects" VALUES(1,1,'article','','invalid','a.csv',5,'','8,Bowl, Deep,SECRET1','the row has 4 fields, but the header has 3; a value that holds the separator needs quotes','2026-01-01 00:00:00','');
INSERT INTO "keybridge_rejects" VALUES(2,1,'sale','','invalid','s.csv',5,'','S4,1000,7,1,5,SECRET2','the row has 6 fields, but the header has 5; a value that holds the separator needs quotes','2026-01-02 00:00:00','sale');
CREATE TABLE keybridge_revision (revision INTEGER NOT NULL PRIMARY KEY) WITHOUT ROWID;
INSERT INTO "keybridge_revision" VALUES(11);
CREATE TABLE keybridge_rules (
    attribute TEXT NOT NULL,
    value TEXT NOT NULL,
    valid_from TEXT NOT NULL,
    country TEXT NOT NULL,
    valid_to TEXT NOT NULL,
    identity TEXT NOT NULL PRIMARY KEY
) WITHOUT ROWID;
INSERT INTO "keybridge_rules" VALUES('plant','1000','','DE','','plant041000');
CREATE TABLE keybridge_runs (
    run INTEGER NOT NULL PRIMARY KEY,
    feed TEXT NOT NULL,
    status TEXT NOT NULL,
    as_of TEXT NOT NULL,
    read INTEGER NOT NULL,
    inserted INTEGER NOT NULL,
    updated INTEGER NOT NULL,
    restored INTEGER NOT NULL,
    unchanged INTEGER NOT NULL,
    superseded INTEGER NOT NULL,
    filtered INTEGER NOT NULL,
    rejected INTEGER NOT NULL,
    deleted INTEGER NOT NULL,
    held INTEGER NOT NULL,
    seconds TEXT NOT NULL,
    author TEXT NOT NULL,
    source TEXT NOT NULL,
    reading TEXT NOT NULL,
    guard TEXT NOT NULL,
    message TEXT NOT NULL,
    request TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO "keybridge_runs" VALUES(1,'article','loaded','2026-01-01 00:00:00',4,3,0,0,0,0,0,1,0,0,'0.0','fixture','a.csv','text, UTF-8, separator ",", header on line 1','','1 key could not be read, so none of 0 absent rows was deleted; --allow-deletes deletes them','[["a.csv"],null,null,false,false]');
INSERT INTO "keybridge_runs" VALUES(2,'sale','loaded','2026-01-02 00:00:00',4,3,0,0,0,0,0,1,0,1,'0.0','fixture','s.csv','text, UTF-8, separator ",", header on line 1','','','[["s.csv"],null,null,false,false]');
INSERT INTO "keybridge_runs" VALUES(3,'article','refused','2026-01-03 00:00:00',0,0,0,0,0,0,0,0,0,0,'0.0','fixture','e.csv','text, UTF-8, separator ",", header on line 1','deletes','the extract has no rows','[["e.csv"],null,null,false,false]');
CREATE TABLE keybridge_stand_ins (
    address TEXT NOT NULL PRIMARY KEY,
    feed TEXT NOT NULL,
    country TEXT NOT NULL,
    id TEXT NOT NULL,
    source_id TEXT NOT NULL,
    row_count INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE keybridge_stretches (
    address TEXT NOT NULL PRIMARY KEY,
    first_id TEXT NOT NULL,
    last_id TEXT NOT NULL,
    widest_gap TEXT NOT NULL
) WITHOUT ROWID;
CREATE TABLE keybridge_waits (
    feed TEXT NOT NULL,
    source_key TEXT NOT NULL,
    address TEXT NOT NULL PRIMARY KEY
) WITHOUT ROWID;
CREATE TABLE "ods_article" ("_source_key" TEXT NOT NULL, "id" TEXT, "name" TEXT, "_dmr" TEXT, "_deleted_fg" INTEGER, "_dcr" TEXT, "_deleted_on" TEXT, "_delete_stamp" TEXT, "_update_hash" TEXT, "_run" INTEGER, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
INSERT INTO "ods_article" VALUES('7','7','Plate','2026-01-01 00:00:00',0,'2026-01-01 00:00:00',NULL,NULL,'5dc757765c0f179386d0b25ffd33d695',1);
INSERT INTO "ods_article" VALUES('AB100','AB100','New Lamp','2026-01-01 00:00:00',0,'2026-01-01 00:00:00',NULL,NULL,'d91c987c66148d5c229e6fdd2de0cdfe',1);
INSERT INTO "ods_article" VALUES('n2','n2','Cup','2026-01-01 00:00:00',0,'2026-01-01 00:00:00',NULL,NULL,'2621e126d8112b9eee9877af89a26bab',1);
CREATE TABLE "ods_article_past" ("_source_key" TEXT NOT NULL, "id" TEXT, "name" TEXT, "_dmr" TEXT, "_deleted_fg" INTEGER, PRIMARY KEY ("_source_key", "_dmr")) WITHOUT ROWID;
CREATE TABLE "ods_sale" ("_source_key" TEXT NOT NULL, "doc" TEXT, "plant" TEXT, "article" TEXT, "net" TEXT, "_dmr" TEXT, "_deleted_fg" INTEGER, "_dcr" TEXT, "_deleted_on" TEXT, "_delete_stamp" TEXT, "_update_hash" TEXT, "_run" INTEGER, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
INSERT INTO "ods_sale" VALUES('S1','S1','1000','AB100','10','2026-01-02 00:00:00',0,'2026-01-02 00:00:00',NULL,NULL,'e3a726fab755281d836790a7ee5d9d17',2);
INSERT INTO "ods_sale" VALUES('S2','S2','1000 ','7','200','2026-01-02 00:00:00',0,'2026-01-02 00:00:00',NULL,NULL,'4c1eb28588de64ae4b08b6079397a1d3',2);
INSERT INTO "ods_sale" VALUES('S3','S3','1000','n2','3000','2026-01-02 00:00:00',0,'2026-01-02 00:00:00',NULL,NULL,'b445f01b9461ae90ad011ac6c1a97c80',2);
CREATE UNIQUE INDEX keybridge_mappings_by_target ON keybridge_mappings (old_address, year);
CREATE UNIQUE INDEX keybridge_mappings_by_old_id ON keybridge_mappings (old_id, domain, country, year);
CREATE INDEX keybridge_stand_ins_by_feed ON keybridge_stand_ins (feed, country);
CREATE INDEX keybridge_runs_by_feed ON keybridge_runs (feed, run);
CREATE INDEX keybridge_rejects_by_key ON keybridge_rejects (address);
CREATE VIEW "ref_countries" AS SELECT CAST(NULLIF("country", '') AS TEXT) AS "country", CAST(NULLIF("name", '') AS TEXT) AS "name", CAST(NULLIF("languages", '') AS TEXT) AS "languages", CAST(NULLIF("letter", '') AS TEXT) AS "letter" FROM "keybridge_countries";
CREATE VIEW "ref_rules" AS SELECT CAST(NULLIF("attribute", '') AS TEXT) AS "attribute", CAST(NULLIF("value", '') AS TEXT) AS "value", CAST(NULLIF("valid_from", '') AS TEXT) AS "valid_from", CAST(NULLIF("country", '') AS TEXT) AS "country", CAST(NULLIF("valid_to", '') AS TEXT) AS "valid_to" FROM "keybridge_rules";
CREATE VIEW "ref_mappings" AS SELECT CAST(NULLIF("domain", '') AS TEXT) AS "domain", CAST(NULLIF("country", '') AS TEXT) AS "country", CAST(NULLIF("year", '') AS INTEGER) AS "year", CAST(NULLIF("new_id", '') AS TEXT) AS "new_id", CAST(NULLIF("old_id", '') AS TEXT) AS "old_id", CAST(NULLIF("role", '') AS TEXT) AS "role", CAST(NULLIF("note", '') AS TEXT) AS "note" FROM "keybridge_mappings";
CREATE VIEW "ref_ranges" AS SELECT CAST(NULLIF("domain", '') AS TEXT) AS "domain", CAST(NULLIF("name", '') AS TEXT) AS "name", CAST(NULLIF("from", '') AS TEXT) AS "from", CAST(NULLIF("to", '') AS TEXT) AS "to", CAST(NULLIF("countries", '') AS TEXT) AS "countries", CAST(NULLIF("from_year", '') AS INTEGER) AS "from_year", CAST(NULLIF("to_year", '') AS INTEGER) AS "to_year", CAST(NULLIF("note", '') AS TEXT) AS "note" FROM "keybridge_ranges";
CREATE VIEW "dwh_article_held" AS SELECT CAST(NULLIF(h.country, '') AS TEXT) AS "country_code", t."id" AS "id", t."name" AS "name", CAST(h.causes AS TEXT) AS "_causes", CAST(h.since AS TEXT) AS "_since" FROM "keybridge_holds_article" h JOIN "ods_article" t ON t._source_key = h._source_key WHERE h.causes <> '';
CREATE VIEW "dwh_sale_held" AS SELECT CAST(NULLIF(h.country, '') AS TEXT) AS "country_code", t."doc" AS "doc", t."plant" AS "plant", t."article" AS "article", CAST(t."net" AS REAL) AS "net", CAST(h.causes AS TEXT) AS "_causes", CAST(h.since AS TEXT) AS "_since" FROM "keybridge_holds_sale" h JOIN "ods_sale" t ON t._source_key = h._source_key WHERE h.causes <> '';
CREATE INDEX "dwh_de_by_026c426353e98abd" ON "dwh_de_article_legacy" ("id");
CREATE INDEX "dwh_de_by_249822ca620ad9bf" ON "dwh_de_sale_legacy" ("doc");
CREATE VIEW "dwh_article" AS SELECT CAST('DE' AS TEXT) AS "country_code", t."id" AS "id", t."name" AS "name", CAST(NULL AS TEXT) AS "id_source", CAST(COALESCE((SELECT m0.new_id FROM "keybridge_mappings" m0 WHERE m0.old_id = CAST(t."id" AS text) AND m0.domain = 'article' AND m0.country = 'DE' AND m0.year = '' AND m0.role <> 'rekey'), 'DE:' || CAST(t."id" AS text)) AS TEXT) AS "id_global", CAST('DE:' || CAST(t."id" AS text) AS TEXT) AS "id_key", CAST(0 AS INTEGER) AS "_deleted_fg", CAST(0 AS INTEGER) AS "_inferred" FROM "dwh_de_article_legacy" t WHERE NOT EXISTS (SELECT 1 FROM "dwh_de_article_loaded" l WHERE l._replaced_on IS NOT NULL AND l."id" = t."id")
UNION ALL SELECT CAST('DE' AS TEXT) AS "country_code", t."id" AS "id", t."name" AS "name", CAST(t."id_source" AS TEXT) AS "id_source", CAST(t."id_source" AS TEXT) AS "id_global", CAST('DE:' || CAST(t."id" AS text) AS TEXT) AS "id_key", t._deleted_fg AS "_deleted_fg", CAST(0 AS INTEGER) AS "_inferred" FROM "dwh_de_article_loaded" t
UNION ALL SELECT CAST('DE' AS TEXT) AS "country_code", CAST(CASE WHEN t.feed = 'article' THEN t.id END AS TEXT) AS "id", CAST(NULL AS TEXT) AS "name", CAST(NULLIF(t.source_id, '') AS TEXT) AS "id_source", CAST(COALESCE(NULLIF(t.source_id, ''), 'DE:' || CAST(CAST(CASE WHEN t.feed = 'article' THEN t.id END AS TEXT) AS text)) AS TEXT) AS "id_global", CAST('DE:' || CAST(CAST(CASE WHEN t.feed = 'article' THEN t.id END AS TEXT) AS text) AS TEXT) AS "id_key", CAST(0 AS INTEGER) AS "_deleted_fg", CAST(CASE WHEN t.source_id = '' THEN 0 ELSE 1 END AS INTEGER) AS "_inferred" FROM "keybridge_stand_ins" t WHERE t.feed = 'article' AND t.country = 'DE' AND (t.source_id <> '' OR NOT EXISTS (SELECT 1 FROM "dwh_de_article_legacy" g WHERE g."id" = CAST('-1' AS TEXT)));
CREATE VIEW "dwh_article_versions" AS SELECT CAST('DE' AS TEXT) AS "country_code", t."id" AS "id", t."name" AS "name", CAST(NULL AS TEXT) AS "id_source", CAST(COALESCE((SELECT m0.new_id FROM "keybridge_mappings" m0 WHERE m0.old_id = CAST(t."id" AS text) AND m0.domain = 'article' AND m0.country = 'DE' AND m0.year = '' AND m0.role <> 'rekey'), 'DE:' || CAST(t."id" AS text)) AS TEXT) AS "id_global", CAST('DE:' || CAST(t."id" AS text) AS TEXT) AS "id_key", CAST(0 AS INTEGER) AS "_deleted_fg", CAST(0 AS INTEGER) AS "_inferred", CASE WHEN substr(CAST('1900-01-01 00:00:00' AS TEXT), 11) = ' 00:00:00' THEN substr(CAST('1900-01-01 00:00:00' AS TEXT), 1, 10) ELSE CAST('1900-01-01 00:00:00' AS TEXT) END AS "_valid_from", CASE WHEN substr(COALESCE(l._replaced_on, CAST('9999-12-31 00:00:00' AS TEXT)), 11) = ' 00:00:00' THEN substr(COALESCE(l._replaced_on, CAST('9999-12-31 00:00:00' AS TEXT)), 1, 10) ELSE COALESCE(l._replaced_on, CAST('9999-12-31 00:00:00' AS TEXT)) END AS "_valid_to" FROM "dwh_de_article_legacy" t LEFT JOIN "dwh_de_article_loaded" l ON l._replaced_on IS NOT NULL AND l."id" = t."id"
UNION ALL SELECT CAST('DE' AS TEXT) AS "country_code", t."id" AS "id", t."name" AS "name", CAST(t."id_source" AS TEXT) AS "id_source", CAST(t."id_source" AS TEXT) AS "id_global", CAST('DE:' || CAST(t."id" AS text) AS TEXT) AS "id_key", t._deleted_fg AS "_deleted_fg", CAST(0 AS INTEGER) AS "_inferred", CASE WHEN substr(t._valid_from, 11) = ' 00:00:00' THEN substr(t._valid_from, 1, 10) ELSE t._valid_from END AS "_valid_from", CASE WHEN substr(CAST('9999-12-31 00:00:00' AS TEXT), 11) = ' 00:00:00' THEN substr(CAST('9999-12-31 00:00:00' AS TEXT), 1, 10) ELSE CAST('9999-12-31 00:00:00' AS TEXT) END AS "_valid_to" FROM "dwh_de_article_loaded" t
UNION ALL SELECT CAST('DE' AS TEXT) AS "country_code", CAST(CASE WHEN t.feed = 'article' THEN t.id END AS TEXT) AS "id", CAST(NULL AS TEXT) AS "name", CAST(NULLIF(t.source_id, '') AS TEXT) AS "id_source", CAST(COALESCE(NULLIF(t.source_id, ''), 'DE:' || CAST(CAST(CASE WHEN t.feed = 'article' THEN t.id END AS TEXT) AS text)) AS TEXT) AS "id_global", CAST('DE:' || CAST(CAST(CASE WHEN t.feed = 'article' THEN t.id END AS TEXT) AS text) AS TEXT) AS "id_key", CAST(0 AS INTEGER) AS "_deleted_fg", CAST(CASE WHEN t.source_id = '' THEN 0 ELSE 1 END AS INTEGER) AS "_inferred", CASE WHEN substr(CAST('1900-01-01 00:00:00' AS TEXT), 11) = ' 00:00:00' THEN substr(CAST('1900-01-01 00:00:00' AS TEXT), 1, 10) ELSE CAST('1900-01-01 00:00:00' AS TEXT) END AS "_valid_from", CASE WHEN substr(CAST('9999-12-31 00:00:00' AS TEXT), 11) = ' 00:00:00' THEN substr(CAST('9999-12-31 00:00:00' AS TEXT), 1, 10) ELSE CAST('9999-12-31 00:00:00' AS TEXT) END AS "_valid_to" FROM "keybridge_stand_ins" t WHERE t.feed = 'article' AND t.country = 'DE' AND (t.source_id <> '' OR NOT EXISTS (SELECT 1 FROM "dwh_de_article_legacy" g WHERE g."id" = CAST('-1' AS TEXT)))
UNION ALL SELECT CAST('DE' AS TEXT) AS "country_code", t."id" AS "id", t."name" AS "name", CAST(t."id_source" AS TEXT) AS "id_source", CAST(t."id_source" AS TEXT) AS "id_global", CAST('DE:' || CAST(t."id" AS text) AS TEXT) AS "id_key", t._deleted_fg AS "_deleted_fg", CAST(0 AS INTEGER) AS "_inferred", CASE WHEN substr(t._valid_from, 11) = ' 00:00:00' THEN substr(t._valid_from, 1, 10) ELSE t._valid_from END AS "_valid_from", CASE WHEN substr(t._valid_to, 11) = ' 00:00:00' THEN substr(t._valid_to, 1, 10) ELSE t._valid_to END AS "_valid_to" FROM "dwh_de_article_past" t;
CREATE VIEW "dwh_de_article" AS SELECT CAST('DE' AS TEXT) AS "country_code", t."id" AS "id", t."name" AS "name", CAST(NULL AS TEXT) AS "id_source", CAST(COALESCE((SELECT m0.new_id FROM "keybridge_mappings" m0 WHERE m0.old_id = CAST(t."id" AS text) AND m0.domain = 'article' AND m0.country = 'DE' AND m0.year = '' AND m0.role <> 'rekey'), 'DE:' || CAST(t."id" AS text)) AS TEXT) AS "id_global", CAST('DE:' || CAST(t."id" AS text) AS TEXT) AS "id_key", CAST(0 AS INTEGER) AS "_deleted_fg", CAST(0 AS INTEGER) AS "_inferred" FROM "dwh_de_article_legacy" t WHERE NOT EXISTS (SELECT 1 FROM "dwh_de_article_loaded" l WHERE l._replaced_on IS NOT NULL AND l."id" = t."id")
UNION ALL SELECT CAST('DE' AS TEXT) AS "country_code", t."id" AS "id", t."name" AS "name", CAST(t."id_source" AS TEXT) AS "id_source", CAST(t."id_source" AS TEXT) AS "id_global", CAST('DE:' || CAST(t."id" AS text) AS TEXT) AS "id_key", t._deleted_fg AS "_deleted_fg", CAST(0 AS INTEGER) AS "_inferred" FROM "dwh_de_article_loaded" t
UNION ALL SELECT CAST('DE' AS TEXT) AS "country_code", CAST(CASE WHEN t.feed = 'article' THEN t.id END AS TEXT) AS "id", CAST(NULL AS TEXT) AS "name", CAST(NULLIF(t.source_id, '') AS TEXT) AS "id_source", CAST(COALESCE(NULLIF(t.source_id, ''), 'DE:' || CAST(CAST(CASE WHEN t.feed = 'article' THEN t.id END AS TEXT) AS text)) AS TEXT) AS "id_global", CAST('DE:' || CAST(CAST(CASE WHEN t.feed = 'article' THEN t.id END AS TEXT) AS text) AS TEXT) AS "id_key", CAST(0 AS INTEGER) AS "_deleted_fg", CAST(CASE WHEN t.source_id = '' THEN 0 ELSE 1 END AS INTEGER) AS "_inferred" FROM "keybridge_stand_ins" t WHERE t.feed = 'article' AND t.country = 'DE' AND (t.source_id <> '' OR NOT EXISTS (SELECT 1 FROM "dwh_de_article_legacy" g WHERE g."id" = CAST('-1' AS TEXT)));
CREATE VIEW "dwh_sale" AS SELECT CAST('DE' AS TEXT) AS "country_code", t."doc" AS "doc", t."plant" AS "plant", t."article" AS "article", CAST(t."net" AS REAL) AS "net", CAST(NULL AS TEXT) AS "article_source", CAST(COALESCE((SELECT m2.new_id FROM "keybridge_mappings" m2 WHERE m2.old_id = CAST(t."article" AS text) AND m2.domain = 'article' AND m2.country = 'DE' AND m2.year = '' AND m2.role <> 'rekey'), 'DE:' || CAST(t."article" AS text)) AS TEXT) AS "article_global", CAST('DE:' || CAST(t."article" AS text) AS TEXT) AS "article_key", CAST(0 AS INTEGER) AS "_deleted_fg" FROM "dwh_de_sale_legacy" t
UNION ALL SELECT CAST('DE' AS TEXT) AS "country_code", t."doc" AS "doc", t."plant" AS "plant", t."article" AS "article", CAST(t."net" AS REAL) AS "net", CAST(t."article_source" AS TEXT) AS "article_source", CAST(t."article_source" AS TEXT) AS "article_global", CAST('DE:' || CAST(t."article" AS text) AS TEXT) AS "article_key", t._deleted_fg AS "_deleted_fg" FROM "dwh_de_sale_loaded" t;
CREATE VIEW "dwh_de_sale" AS SELECT CAST('DE' AS TEXT) AS "country_code", t."doc" AS "doc", t."plant" AS "plant", t."article" AS "article", CAST(t."net" AS REAL) AS "net", CAST(NULL AS TEXT) AS "article_source", CAST(COALESCE((SELECT m2.new_id FROM "keybridge_mappings" m2 WHERE m2.old_id = CAST(t."article" AS text) AND m2.domain = 'article' AND m2.country = 'DE' AND m2.year = '' AND m2.role <> 'rekey'), 'DE:' || CAST(t."article" AS text)) AS TEXT) AS "article_global", CAST('DE:' || CAST(t."article" AS text) AS TEXT) AS "article_key", CAST(0 AS INTEGER) AS "_deleted_fg" FROM "dwh_de_sale_legacy" t
UNION ALL SELECT CAST('DE' AS TEXT) AS "country_code", t."doc" AS "doc", t."plant" AS "plant", t."article" AS "article", CAST(t."net" AS REAL) AS "net", CAST(t."article_source" AS TEXT) AS "article_source", CAST(t."article_source" AS TEXT) AS "article_global", CAST('DE:' || CAST(t."article" AS text) AS TEXT) AS "article_key", t._deleted_fg AS "_deleted_fg" FROM "dwh_de_sale_loaded" t;
CREATE INDEX "keybridge_by_fe482a43877309ad" ON "keybridge_holds_article" (cause, value, country, _source_key);
CREATE INDEX "dwh_de_by_0fe1d157c660dcfd" ON "dwh_de_article_loaded" ("id");
CREATE INDEX "dwh_de_by_f6d821c142875bfc" ON "dwh_de_article_past" ("id");
CREATE INDEX "ods_by_9ff8c825d45184f5" ON "ods_sale" ("article");
CREATE INDEX "ods_by_5235c2d7f6e866b1" ON "ods_sale" ((ltrim(trim(CAST("plant" AS text)), '0')));
CREATE INDEX "keybridge_by_5889c9c3e0363a98" ON "keybridge_holds_sale" (cause, value, country, _source_key);
COMMIT;
