PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE keybridge_meta (
    name TEXT NOT NULL PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO keybridge_meta VALUES('definition',replace('domains.supplier.leading_zeros = "ignore"\ndomains.supplier.stored_as = "integer"\ndomains.document.leading_zeros = "ignore"\ndomains.document.stored_as = "bigint"\nfeeds.supplier.kind = "master"\nfeeds.supplier.source = "supplier.csv"\nfeeds.supplier.mode = "full"\nfeeds.supplier.key = ["id"]\nfeeds.supplier.country = "all"\nfeeds.supplier.label = "name"\nfeeds.supplier.columns.id = { domain = "supplier" }\nfeeds.supplier.columns.name = "text"\nfeeds.purchase.kind = "fact"\nfeeds.purchase.source = "purchase.csv"\nfeeds.purchase.mode = "full"\nfeeds.purchase.window = "all"\nfeeds.purchase.key = ["doc"]\nfeeds.purchase.country = { rule = "plant", column = "plant", date = "day" }\nfeeds.purchase.amount = { column = "amount" }\nfeeds.purchase.columns.doc = { domain = "document" }\nfeeds.purchase.columns.supplier = { references = "supplier", missing = "hold" }\nfeeds.purchase.columns.plant = "text"\nfeeds.purchase.columns.day = "date"\nfeeds.purchase.columns.amount = "decimal"\nfeeds.pos.kind = "fact"\nfeeds.pos.mode = "slice"\nfeeds.pos.slice = ["week"]\nfeeds.pos.key = ["week", "line"]\nfeeds.pos.keep = "35 days"\nfeeds.pos.country = "DE"\nfeeds.pos.amount = { column = "net" }\nfeeds.pos.columns.week = "date"\nfeeds.pos.columns.line = "integer"\nfeeds.pos.columns.shop = "text"\nfeeds.pos.columns.supplier = { references = "supplier", codes = "shop" }\nfeeds.pos.columns.net = "decimal"\n','\n',char(10)));
INSERT INTO keybridge_meta VALUES('format','2');
CREATE TABLE keybridge_revision (revision INTEGER NOT NULL PRIMARY KEY) WITHOUT ROWID;
INSERT INTO keybridge_revision VALUES(17);
CREATE TABLE keybridge_objects (
    schema_name TEXT NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    PRIMARY KEY (schema_name, name)
) WITHOUT ROWID;
INSERT INTO keybridge_objects VALUES('dwh','pos','VIEW','7baad788a3f5bf31');
INSERT INTO keybridge_objects VALUES('dwh','pos_held','VIEW','070bf51bbbe96f4e');
INSERT INTO keybridge_objects VALUES('dwh','purchase','VIEW','b907d57ae53bbed6');
INSERT INTO keybridge_objects VALUES('dwh','purchase_held','VIEW','07531c41de13bf7a');
INSERT INTO keybridge_objects VALUES('dwh','supplier','VIEW','d59cdfaa68cd81c6');
INSERT INTO keybridge_objects VALUES('dwh','supplier_held','VIEW','f22c0ff12fbce4ac');
INSERT INTO keybridge_objects VALUES('dwh','supplier_versions','VIEW','e56c539e6370d199');
INSERT INTO keybridge_objects VALUES('dwh_de','by_11ea342c94b22d59','INDEX','11b24d5aab3c5434');
INSERT INTO keybridge_objects VALUES('dwh_de','by_19bdb78febb443dd','INDEX','7fb2824c52de83bf');
INSERT INTO keybridge_objects VALUES('dwh_de','by_271157996032e445','INDEX','3e5a56e87a73d6c4');
INSERT INTO keybridge_objects VALUES('dwh_de','by_581da6f9aa42aa01','INDEX','ad8e77dd5d6ae4bf');
INSERT INTO keybridge_objects VALUES('dwh_de','by_5f4253cd974e0a9e','INDEX','09859beb596a8848');
INSERT INTO keybridge_objects VALUES('dwh_de','by_9b340706d056a2f6','INDEX','4f5fd578a1c4e158');
INSERT INTO keybridge_objects VALUES('dwh_de','pos','VIEW','7baad788a3f5bf31');
INSERT INTO keybridge_objects VALUES('dwh_de','pos_legacy','TABLE','f8e7b12cb39a8aa6');
INSERT INTO keybridge_objects VALUES('dwh_de','pos_loaded','TABLE','67d24ead3bddbafb');
INSERT INTO keybridge_objects VALUES('dwh_de','purchase','VIEW','b907d57ae53bbed6');
INSERT INTO keybridge_objects VALUES('dwh_de','purchase_legacy','TABLE','cc5647833e7886c2');
INSERT INTO keybridge_objects VALUES('dwh_de','purchase_loaded','TABLE','93ff4965e4d09fdc');
INSERT INTO keybridge_objects VALUES('dwh_de','supplier','VIEW','d59cdfaa68cd81c6');
INSERT INTO keybridge_objects VALUES('dwh_de','supplier_legacy','TABLE','49857ee48e652e4c');
INSERT INTO keybridge_objects VALUES('dwh_de','supplier_loaded','TABLE','16adcbaef29f4e13');
INSERT INTO keybridge_objects VALUES('dwh_de','supplier_past','TABLE','85fa27ea8aeceb8f');
INSERT INTO keybridge_objects VALUES('keybridge','by_0a045706ff6c8654','INDEX','77033b680ea5ed2c');
INSERT INTO keybridge_objects VALUES('keybridge','by_190eebe1182b1708','INDEX','cdcac54c0423dea9');
INSERT INTO keybridge_objects VALUES('keybridge','by_4c93ecf97fa39106','INDEX','9bbf4cd20f38e111');
INSERT INTO keybridge_objects VALUES('keybridge','by_6468362c12e836f9','INDEX','1895060fd9a765e1');
INSERT INTO keybridge_objects VALUES('keybridge','by_6665fcf4571f1407','INDEX','5f4bb456d6aa7c04');
INSERT INTO keybridge_objects VALUES('keybridge','by_bfa48623bd761540','INDEX','975ab42e6e6bf4a2');
INSERT INTO keybridge_objects VALUES('keybridge','by_d72a216f7433e8df','INDEX','96ea7a17ac55bf68');
INSERT INTO keybridge_objects VALUES('keybridge','current_pos','TABLE','57455c76baa810e7');
INSERT INTO keybridge_objects VALUES('keybridge','current_purchase','TABLE','c783bbb88f6af291');
INSERT INTO keybridge_objects VALUES('keybridge','current_supplier','TABLE','37b6971fcdb3833c');
INSERT INTO keybridge_objects VALUES('keybridge','holds_pos','TABLE','9a93ac39ce93631e');
INSERT INTO keybridge_objects VALUES('keybridge','holds_purchase','TABLE','4ad76f82932481d7');
INSERT INTO keybridge_objects VALUES('keybridge','holds_supplier','TABLE','5f4f07903cd723dd');
INSERT INTO keybridge_objects VALUES('keybridge','journal_pos','TABLE','f4e552536317a681');
INSERT INTO keybridge_objects VALUES('keybridge','journal_purchase','TABLE','e01599d0196d3a2c');
INSERT INTO keybridge_objects VALUES('keybridge','journal_supplier','TABLE','cd4430be470cde66');
INSERT INTO keybridge_objects VALUES('ods','pos','VIEW','7dffd0778ff645a6');
INSERT INTO keybridge_objects VALUES('ods','pos_by_country','VIEW','fc2ccd3ec93b5dc8');
INSERT INTO keybridge_objects VALUES('ods','purchase','VIEW','2fa976df3d8094eb');
INSERT INTO keybridge_objects VALUES('ods','purchase_by_country','VIEW','ff33bb81a1d4d48c');
INSERT INTO keybridge_objects VALUES('ods','supplier','VIEW','0b88dec8c08bebce');
INSERT INTO keybridge_objects VALUES('ods','supplier_by_country','VIEW','dbc19e7e3b98c22c');
INSERT INTO keybridge_objects VALUES('ref','codes','VIEW','bf6cde05fc0a13a2');
INSERT INTO keybridge_objects VALUES('ref','countries','VIEW','1c5d504ed71e2110');
INSERT INTO keybridge_objects VALUES('ref','mappings','VIEW','70afe457711f3e66');
INSERT INTO keybridge_objects VALUES('ref','ranges','VIEW','4cfeabea58ebcc86');
INSERT INTO keybridge_objects VALUES('ref','rules','VIEW','b5d604acfafc7a56');
CREATE TABLE keybridge_countries (
    country TEXT NOT NULL PRIMARY KEY,
    name TEXT NOT NULL,
    languages TEXT NOT NULL,
    letter TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO keybridge_countries VALUES('DE','Germany','','');
CREATE TABLE keybridge_rules (
    attribute TEXT NOT NULL,
    value TEXT NOT NULL,
    valid_from TEXT NOT NULL,
    country TEXT NOT NULL,
    valid_to TEXT NOT NULL,
    identity TEXT NOT NULL PRIMARY KEY
) WITHOUT ROWID;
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
, "within" TEXT NOT NULL DEFAULT '', type TEXT NOT NULL DEFAULT '') WITHOUT ROWID;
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
CREATE TABLE keybridge_stretches (
    address TEXT NOT NULL PRIMARY KEY,
    first_id TEXT NOT NULL,
    last_id TEXT NOT NULL,
    widest_gap TEXT NOT NULL
) WITHOUT ROWID;
CREATE TABLE keybridge_adoptions (
    feed TEXT NOT NULL,
    country TEXT NOT NULL,
    adopted TEXT NOT NULL,
    columns TEXT NOT NULL,
    identity TEXT NOT NULL PRIMARY KEY
) WITHOUT ROWID;
CREATE TABLE keybridge_decisions (
    feed TEXT NOT NULL,
    source_key TEXT NOT NULL,
    country TEXT NOT NULL,
    decision TEXT NOT NULL,
    run TEXT NOT NULL,
    address TEXT NOT NULL,
    PRIMARY KEY (address, country)
) WITHOUT ROWID;
CREATE TABLE keybridge_waits (
    feed TEXT NOT NULL,
    source_key TEXT NOT NULL,
    address TEXT NOT NULL PRIMARY KEY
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
INSERT INTO keybridge_held_totals VALUES('pos~','','','2026-02-01 14:01:12.167285','pos','','','',1,'5');
INSERT INTO keybridge_held_totals VALUES('posunknown_code~North|N-2DE','supplier','','2026-02-01 14:01:12.167285','pos','unknown_code','North|N-2','DE',1,'5');
CREATE TABLE keybridge_stand_ins (
    address TEXT NOT NULL PRIMARY KEY,
    feed TEXT NOT NULL,
    country TEXT NOT NULL,
    id TEXT NOT NULL,
    source_id TEXT NOT NULL,
    row_count INTEGER NOT NULL
) WITHOUT ROWID;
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
INSERT INTO keybridge_changes VALUES(1,'committed','2026-02-01 14:01:11.885202','fixture','import countries','test',1,'{"undoes":null,"summary":"import countries","notes":["text, UTF-8, separator \",\", header on line 1"],"added":1,"changed":0,"removed":0,"edits":[{"table":"countries","before":null,"after":[["country","DE"],["name","Germany"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}','','','');
INSERT INTO keybridge_changes VALUES(2,'committed','2026-02-01 14:01:11.99213','fixture','erase name from 1 record of supplier','test',1,'{"undoes":null,"summary":"erase name from 1 record of supplier","notes":[],"added":1,"changed":0,"removed":0,"edits":[{"table":"erasures","before":null,"after":[["feed","supplier"],["record","501"],["columns","[\"name\"]"]]}],"findings":[{"level":"warning","code":"irreversible","message":"name will be blanked for good","hint":"no undo and no later load brings a value back","line":null}],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}','','','');
INSERT INTO keybridge_changes VALUES(3,'committed','2026-02-01 14:01:12.051062','fixture','import codes','test',1,'{"undoes":null,"summary":"import codes","notes":["text, UTF-8, separator \",\", header on line 1"],"added":1,"changed":0,"removed":0,"edits":[{"table":"codes","before":null,"after":[["domain","supplier"],["partner","North"],["code","N-1"],["id","500"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}','','','');
INSERT INTO keybridge_changes VALUES(4,'committed','2026-02-01 14:01:12.28913','fixture','take back run 4 of pos: extract.csv','test',1,'{"undoes":null,"summary":"take back run 4 of pos: extract.csv","notes":["those rows add up to 999.00 now, and to nothing afterwards"],"added":0,"changed":1,"removed":0,"edits":[{"table":"runs","before":[["run","4"],["feed","pos"],["source","extract.csv"],["status","loaded"]],"after":[["run","4"],["feed","pos"],["source","extract.csv"],["status","undone"]]}],"findings":[{"level":"warning","code":"restates","message":"in pos, 1 row will go","hint":"reports on those rows will change","line":null}],"preview":{"released":0,"moved":0,"withdrawn":1,"added":0,"flows":[{"feed":"pos","from":"DE","to":"nowhere","rows":1,"amounts":{"":"999"}}]}}','','','');
INSERT INTO keybridge_changes VALUES(5,'committed','2026-02-01 14:01:12.320818','fixture','mend pos 2020-01-13|1: net = "21"','test',1,'{"undoes":null,"summary":"mend pos 2020-01-13|1: net = \"21\"","notes":[],"added":1,"changed":0,"removed":0,"edits":[{"table":"mends","before":null,"after":[["feed","pos"],["source_key","2020-01-13|1"],["column_name","net"],["sent","20"],["mended","21"],["run","3"],["is_withheld","0"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}','','','');
CREATE TABLE keybridge_change_rows (
    change INTEGER NOT NULL,
    position INTEGER NOT NULL,
    target TEXT NOT NULL,
    before TEXT NOT NULL,
    after TEXT NOT NULL,
    PRIMARY KEY (change, position)
) WITHOUT ROWID;
INSERT INTO keybridge_change_rows VALUES(1,1,'countries','','{"country":"DE","name":"Germany"}');
INSERT INTO keybridge_change_rows VALUES(2,1,'erasures','','{"feed":"supplier","record":"501","columns":"[\"name\"]"}');
INSERT INTO keybridge_change_rows VALUES(3,1,'codes','','{"domain":"supplier","partner":"North","code":"N-1","id":"500"}');
INSERT INTO keybridge_change_rows VALUES(4,1,'runs','{"run":"4","feed":"pos","source":"extract.csv","status":"loaded"}','{"run":"4","feed":"pos","source":"extract.csv","status":"undone"}');
INSERT INTO keybridge_change_rows VALUES(5,1,'mends','','{"feed":"pos","source_key":"2020-01-13|1","column_name":"net","sent":"20","mended":"21","run":"3","is_withheld":"0"}');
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
INSERT INTO keybridge_runs VALUES(1,'supplier','loaded','2020-01-01 00:00:00',2,2,0,0,0,0,0,0,0,0,'0.0','fixture','extract.csv','text, UTF-8, separator ",", header on line 1','','','{"files":["./extract.csv"],"as_of":"2020-01-01 00:00:00","window":null,"allow_deletes":false,"allow_rejects":false,"allow_incomplete":false,"again":false,"layout":null}');
INSERT INTO keybridge_runs VALUES(2,'pos','loaded','2020-01-07 00:00:00',1,1,0,0,0,0,0,0,0,0,'0.0','fixture','extract.csv','text, UTF-8, separator ",", header on line 1','','','{"files":["./extract.csv"],"as_of":"2020-01-07 00:00:00","window":null,"allow_deletes":false,"allow_rejects":false,"allow_incomplete":false,"again":false,"layout":null}');
INSERT INTO keybridge_runs VALUES(3,'pos','loaded','2026-02-01 14:01:12.167285',2,2,0,0,0,0,0,0,0,1,'0.0','fixture','extract.csv','text, UTF-8, separator ",", header on line 1','','','{"files":["./extract.csv"],"as_of":null,"window":null,"allow_deletes":false,"allow_rejects":false,"allow_incomplete":false,"again":false,"layout":null}');
INSERT INTO keybridge_runs VALUES(4,'pos','undone','2026-02-01 14:01:12.235091',1,1,0,0,0,0,0,0,0,1,'0.0','fixture','extract.csv','text, UTF-8, separator ",", header on line 1','','','{"files":["./extract.csv"],"as_of":null,"window":null,"allow_deletes":false,"allow_rejects":false,"allow_incomplete":false,"again":false,"layout":null}');
INSERT INTO keybridge_runs VALUES(5,'supplier','loaded','2026-02-01 14:01:12.405585',2,0,0,0,2,0,0,0,0,0,'0.0','fixture','extract.csv','text, UTF-8, separator ",", header on line 1','','','{"files":["./extract.csv"],"as_of":null,"window":null,"allow_deletes":false,"allow_rejects":false,"allow_incomplete":false,"again":false,"layout":null}');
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
    address TEXT NOT NULL, line_hash TEXT NOT NULL DEFAULT '', discarded INTEGER NOT NULL DEFAULT 0, closed_by INTEGER NOT NULL DEFAULT 0, cells TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (run, position)
) WITHOUT ROWID;
CREATE TABLE keybridge_run_files (
    run INTEGER NOT NULL,
    position INTEGER NOT NULL,
    feed TEXT NOT NULL,
    name TEXT NOT NULL,
    name_shape TEXT NOT NULL,
    content_hash TEXT NOT NULL,
    modified TEXT NOT NULL,
    is_delivery INTEGER NOT NULL,
    rows_hash TEXT NOT NULL,
    row_count INTEGER NOT NULL,
    ends_its_last_line TEXT NOT NULL,
    headers TEXT NOT NULL,
    undone INTEGER NOT NULL,
    layout TEXT NOT NULL,
    PRIMARY KEY (run, position)
) WITHOUT ROWID;
INSERT INTO keybridge_run_files VALUES(1,1,'supplier','extract.csv','extract.csv','ff1f3f1a2eb67ac90dd82825613cd43f','2026-02-01 14:01:11.910729',1,'6b2f92f12473a2e3513f4918e54faa7e',2,'1','["id","name"]',0,'');
INSERT INTO keybridge_run_files VALUES(2,1,'pos','extract.csv','extract.csv','6999ec81918b91a38b64f46237258c75','2026-02-01 14:01:12.062729',1,'a08b180ad7982e692cd9084d263264f8',1,'1','["week","line","shop","supplier","net"]',0,'');
INSERT INTO keybridge_run_files VALUES(3,1,'pos','extract.csv','extract.csv','e66a79eb9f1b6b13c01302dfbf770e29','2026-02-01 14:01:12.130729',1,'cf73da9f3c018afc14c6b5ac4a21a32a',2,'1','["week","line","shop","supplier","net"]',0,'');
INSERT INTO keybridge_run_files VALUES(4,1,'pos','extract.csv','extract.csv','cb7beb7f232abe570b4597a686a4922a','2026-02-01 14:01:12.198729',1,'fd0240da011bc5c2bb414cc7b6b65f82',1,'1','["week","line","shop","supplier","net"]',1,'');
INSERT INTO keybridge_run_files VALUES(5,1,'supplier','extract.csv','extract.csv','ff1f3f1a2eb67ac90dd82825613cd43f','2026-02-01 14:01:12.363109',1,'579ec6f34c5c19366689f49307241b22',2,'1','["id","name"]',0,'');
CREATE TABLE keybridge_routing_values (
    address TEXT NOT NULL,
    spelling TEXT NOT NULL,
    PRIMARY KEY (address, spelling)
) WITHOUT ROWID;
CREATE TABLE keybridge_codes (
    domain TEXT NOT NULL,
    partner TEXT NOT NULL,
    code TEXT NOT NULL,
    id TEXT NOT NULL,
    note TEXT NOT NULL,
    identity TEXT NOT NULL,
    id_address TEXT NOT NULL,
    PRIMARY KEY (identity)
) WITHOUT ROWID;
INSERT INTO keybridge_codes VALUES('supplier','North','N-1','500','','supplierNorth~N-1','supplier500');
CREATE TABLE keybridge_reject_lines (
    run INTEGER NOT NULL,
    position INTEGER NOT NULL,
    whole_line TEXT NOT NULL,
    PRIMARY KEY (run, position)
) WITHOUT ROWID;
CREATE TABLE keybridge_run_coverage (
    run INTEGER NOT NULL PRIMARY KEY,
    coverage TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO keybridge_run_coverage VALUES(1,'{"extent":"all","idle":{}}');
INSERT INTO keybridge_run_coverage VALUES(2,'{"extent":{"slices":{"loaded":["2020-01-06"],"passed_over":[]}},"idle":{}}');
INSERT INTO keybridge_run_coverage VALUES(3,'{"extent":{"slices":{"loaded":["2020-01-13"],"passed_over":[]}},"idle":{}}');
INSERT INTO keybridge_run_coverage VALUES(4,'{"extent":{"slices":{"loaded":["2020-01-20"],"passed_over":[]}},"idle":{}}');
INSERT INTO keybridge_run_coverage VALUES(5,'{"extent":"all","idle":{}}');
CREATE TABLE keybridge_slices (
    address TEXT NOT NULL,
    run INTEGER NOT NULL,
    file TEXT NOT NULL,
    modified TEXT NOT NULL,
    PRIMARY KEY (address, run)
) WITHOUT ROWID;
INSERT INTO keybridge_slices VALUES('pos2020-01-06',2,'extract.csv','2026-02-01 14:01:12.062729');
INSERT INTO keybridge_slices VALUES('pos2020-01-13',3,'extract.csv','2026-02-01 14:01:12.130729');
CREATE TABLE keybridge_purges (
    feed TEXT NOT NULL PRIMARY KEY,
    up_to_run INTEGER NOT NULL
) WITHOUT ROWID;
INSERT INTO keybridge_purges VALUES('pos',2);
CREATE TABLE keybridge_erasures (
    feed TEXT NOT NULL,
    country TEXT NOT NULL,
    record TEXT NOT NULL,
    columns TEXT NOT NULL,
    PRIMARY KEY (feed, country, record)
) WITHOUT ROWID;
INSERT INTO keybridge_erasures VALUES('supplier','','501','["name"]');
CREATE TABLE keybridge_refusals (
    domain TEXT NOT NULL,
    country TEXT NOT NULL,
    year TEXT NOT NULL,
    old_id TEXT NOT NULL,
    new_id TEXT NOT NULL,
    PRIMARY KEY (domain, country, year, old_id, new_id)
) WITHOUT ROWID;
CREATE TABLE keybridge_mends (
    feed TEXT NOT NULL,
    source_key TEXT NOT NULL,
    column_name TEXT NOT NULL,
    sent TEXT NOT NULL,
    mended TEXT NOT NULL,
    run INTEGER NOT NULL,
    is_withheld INTEGER NOT NULL,
    address TEXT NOT NULL,
    PRIMARY KEY (address, column_name, run)
) WITHOUT ROWID;
INSERT INTO keybridge_mends VALUES('pos','2020-01-13|1','net','20','21',3,0,'pos2020-01-13|1');
CREATE TABLE keybridge_emptied_cells (
    address TEXT NOT NULL,
    column_name TEXT NOT NULL,
    run INTEGER NOT NULL,
    PRIMARY KEY (address, column_name, run)
) WITHOUT ROWID;
CREATE TABLE keybridge_held_notes (
    address TEXT NOT NULL PRIMARY KEY,
    value TEXT NOT NULL,
    note TEXT NOT NULL,
    owner TEXT NOT NULL,
    author TEXT NOT NULL,
    at TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO keybridge_held_notes VALUES('posunknown_code~North|N-2DE','North|N-2','asked North','','fixture','2026-02-01 14:01:12.358797');
CREATE TABLE keybridge_commits (
    revision INTEGER NOT NULL PRIMARY KEY,
    token TEXT NOT NULL,
    at TEXT NOT NULL,
    touched TEXT NOT NULL
);
INSERT INTO keybridge_commits VALUES(1,'32a23eabf7ccf52e','2026-02-01 14:01:11.885202','{"everything":true,"feeds":{}}');
INSERT INTO keybridge_commits VALUES(2,'0ac799c2c29062a3','2026-02-01 14:01:11.958916','');
INSERT INTO keybridge_commits VALUES(3,'56ede61b8fd11e45','2026-02-01 14:01:11.960335','{"everything":false,"feeds":{"supplier":{"whole":true,"keys":"","legacy":[]}}}');
INSERT INTO keybridge_commits VALUES(4,'ed5ca9181797dac4','2026-02-01 14:01:11.99213','{"everything":true,"feeds":{}}');
INSERT INTO keybridge_commits VALUES(5,'e39b6c723fd53ef4','2026-02-01 14:01:12.051062','');
INSERT INTO keybridge_commits VALUES(6,'9aac08367c1c9f01','2026-02-01 14:01:12.089046','');
INSERT INTO keybridge_commits VALUES(7,'0430c1ef197db292','2026-02-01 14:01:12.090588','{"everything":false,"feeds":{"pos":{"whole":true,"keys":"","legacy":[]}}}');
INSERT INTO keybridge_commits VALUES(8,'444c9f34a261c807','2026-02-01 14:01:12.124153','');
INSERT INTO keybridge_commits VALUES(9,'e060e750be63bc4e','2026-02-01 14:01:12.181747','');
INSERT INTO keybridge_commits VALUES(10,'b4ca919cdf4bca65','2026-02-01 14:01:12.183405','{"everything":false,"feeds":{"pos":{"whole":false,"keys":"12:2020-01-13|112:2020-01-13|2","legacy":[]}}}');
INSERT INTO keybridge_commits VALUES(11,'dbc30fb940b0cf98','2026-02-01 14:01:12.245747','');
INSERT INTO keybridge_commits VALUES(12,'f8ef899df6869de9','2026-02-01 14:01:12.248869','{"everything":false,"feeds":{"pos":{"whole":false,"keys":"12:2020-01-20|1","legacy":[]}}}');
INSERT INTO keybridge_commits VALUES(13,'97e7a1cdbccbb993','2026-02-01 14:01:12.28913','{"everything":false,"feeds":{"pos":{"whole":false,"keys":"12:2020-01-20|1","legacy":[]}}}');
INSERT INTO keybridge_commits VALUES(14,'2f3c8bf92f897852','2026-02-01 14:01:12.320818','{"everything":false,"feeds":{"pos":{"whole":false,"keys":"12:2020-01-13|1","legacy":[]}}}');
INSERT INTO keybridge_commits VALUES(15,'061da1768bc10b5a','2026-02-01 14:01:12.358797','');
INSERT INTO keybridge_commits VALUES(16,'9cc91228852e7457','2026-02-01 14:01:12.418055','');
INSERT INTO keybridge_commits VALUES(17,'67093b766a93e4bd','2026-02-01 14:01:12.42533','');
CREATE TABLE keybridge_known_lines (
    feed TEXT NOT NULL,
    kind TEXT NOT NULL,
    position INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (feed, kind, position)
);
INSERT INTO keybridge_known_lines VALUES('supplier','lines',1,X'000000000000000000000000000000000000000000000000');
INSERT INTO keybridge_known_lines VALUES('supplier','rows',2,X'd3d2138068adc76673d107107fcb1b12030000003530304f4810872a47c2ffc247543c74fb824503000000353031');
INSERT INTO keybridge_known_lines VALUES('supplier','head',0,X'7b2272756e223a352c22656e7472696573223a322c22676f6e65223a302c22706965636573223a322c22636f6e76656e74696f6e73223a5b225b66616c73652c2066616c73652c2066616c73652c20747275655d205b66616c73652c2066616c73652c2066616c73652c2066616c73655d204e6f6e65225d7d');
CREATE TABLE IF NOT EXISTS "keybridge_journal_supplier" ("_source_key" TEXT NOT NULL, "id" TEXT, "name" TEXT, "_dmr" TEXT, "_deleted_fg" INTEGER, "_dcr" TEXT, "_delete_stamp" TEXT, "_run" INTEGER, "_follows" INTEGER, "_file" INTEGER, "_line" INTEGER, "_slice" TEXT, PRIMARY KEY ("_run", "_source_key")) WITHOUT ROWID;
INSERT INTO keybridge_journal_supplier VALUES('500','500','Elm','2020-01-01 00:00:00',0,'2020-01-01 00:00:00',NULL,1,NULL,1,2,NULL);
INSERT INTO keybridge_journal_supplier VALUES('501','501',NULL,'2020-01-01 00:00:00',0,'2020-01-01 00:00:00',NULL,1,NULL,1,3,NULL);
CREATE TABLE IF NOT EXISTS "keybridge_current_supplier" ("_source_key" TEXT NOT NULL, "_run" INTEGER, "_deleted_fg" INTEGER, "_update_hash" TEXT, "_slice" TEXT, "_purged_dmr" TEXT, "_purged_dcr" TEXT, "_purged_file" INTEGER, "_purged_line" INTEGER, "_purged_amount" TEXT, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
INSERT INTO keybridge_current_supplier VALUES('500',1,0,'121bcb7f1007d17366c7ad688013d2d3',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO keybridge_current_supplier VALUES('501',1,0,'4582fb743c5447c2ffc2472a8710484f',NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE IF NOT EXISTS "keybridge_holds_supplier" ("_source_key" TEXT NOT NULL, "country" TEXT NOT NULL, "position" INTEGER, "cause" TEXT NOT NULL, "value" TEXT NOT NULL, "subject" TEXT NOT NULL, "detail" TEXT NOT NULL, "causes" TEXT NOT NULL, "amount" TEXT NOT NULL, "currency" TEXT NOT NULL, "since" TEXT NOT NULL, PRIMARY KEY ("_source_key", "country", "position")) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "keybridge_journal_purchase" ("_source_key" TEXT NOT NULL, "doc" TEXT, "supplier" TEXT, "plant" TEXT, "day" TEXT, "amount" TEXT, "_dmr" TEXT, "_deleted_fg" INTEGER, "_dcr" TEXT, "_delete_stamp" TEXT, "_run" INTEGER, "_follows" INTEGER, "_file" INTEGER, "_line" INTEGER, "_slice" TEXT, PRIMARY KEY ("_run", "_source_key")) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "keybridge_current_purchase" ("_source_key" TEXT NOT NULL, "_run" INTEGER, "_deleted_fg" INTEGER, "_update_hash" TEXT, "_slice" TEXT, "_purged_dmr" TEXT, "_purged_dcr" TEXT, "_purged_file" INTEGER, "_purged_line" INTEGER, "_purged_amount" TEXT, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "keybridge_holds_purchase" ("_source_key" TEXT NOT NULL, "country" TEXT NOT NULL, "position" INTEGER, "cause" TEXT NOT NULL, "value" TEXT NOT NULL, "subject" TEXT NOT NULL, "detail" TEXT NOT NULL, "causes" TEXT NOT NULL, "amount" TEXT NOT NULL, "currency" TEXT NOT NULL, "since" TEXT NOT NULL, PRIMARY KEY ("_source_key", "country", "position")) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "keybridge_journal_pos" ("_source_key" TEXT NOT NULL, "week" TEXT, "line" INTEGER, "shop" TEXT, "supplier" TEXT, "net" TEXT, "_dmr" TEXT, "_deleted_fg" INTEGER, "_dcr" TEXT, "_delete_stamp" TEXT, "_run" INTEGER, "_follows" INTEGER, "_file" INTEGER, "_line" INTEGER, "_slice" TEXT, PRIMARY KEY ("_run", "_source_key")) WITHOUT ROWID;
INSERT INTO keybridge_journal_pos VALUES('2020-01-13|1','2020-01-13',1,'North','N-1','20','2026-02-01 14:01:12.167285',0,'2026-02-01 14:01:12.167285',NULL,3,NULL,1,2,'2020-01-13');
INSERT INTO keybridge_journal_pos VALUES('2020-01-13|2','2020-01-13',2,'North','N-2','5','2026-02-01 14:01:12.167285',0,'2026-02-01 14:01:12.167285',NULL,3,NULL,1,3,'2020-01-13');
CREATE TABLE IF NOT EXISTS "keybridge_current_pos" ("_source_key" TEXT NOT NULL, "_run" INTEGER, "_deleted_fg" INTEGER, "_update_hash" TEXT, "_slice" TEXT, "_purged_dmr" TEXT, "_purged_dcr" TEXT, "_purged_file" INTEGER, "_purged_line" INTEGER, "_purged_amount" TEXT, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
INSERT INTO keybridge_current_pos VALUES('2020-01-06|1',2,0,'a08b180ad7982e692cd9084d263264f8','2020-01-06','2020-01-07 00:00:00',NULL,1,2,'10');
INSERT INTO keybridge_current_pos VALUES('2020-01-13|1',3,0,'411b76fada3e67b5467b133d8d4e2713','2020-01-13',NULL,NULL,NULL,NULL,NULL);
INSERT INTO keybridge_current_pos VALUES('2020-01-13|2',3,0,'8e5863a461c32346ce4ba26ebcd37c17','2020-01-13',NULL,NULL,NULL,NULL,NULL);
CREATE TABLE IF NOT EXISTS "keybridge_holds_pos" ("_source_key" TEXT NOT NULL, "country" TEXT NOT NULL, "position" INTEGER, "cause" TEXT NOT NULL, "value" TEXT NOT NULL, "subject" TEXT NOT NULL, "detail" TEXT NOT NULL, "causes" TEXT NOT NULL, "amount" TEXT NOT NULL, "currency" TEXT NOT NULL, "since" TEXT NOT NULL, PRIMARY KEY ("_source_key", "country", "position")) WITHOUT ROWID;
INSERT INTO keybridge_holds_pos VALUES('2020-01-13|2','DE',0,'unknown_code','North|N-2','supplier','','unknown_code','5','','2026-02-01 14:01:12.167285');
CREATE TABLE IF NOT EXISTS "dwh_de_supplier_loaded" ("_source_key" TEXT NOT NULL, "id" INTEGER, "name" TEXT, "id_source" TEXT, "_deleted_fg" INTEGER, "_valid_from" TEXT, "_replaced_on" TEXT, "_run" INTEGER, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
INSERT INTO dwh_de_supplier_loaded VALUES('500',500,'Elm','500',0,'1900-01-01 00:00:00',NULL,1);
INSERT INTO dwh_de_supplier_loaded VALUES('501',501,NULL,'501',0,'1900-01-01 00:00:00',NULL,1);
CREATE TABLE IF NOT EXISTS "dwh_de_supplier_past" ("_source_key" TEXT NOT NULL, "id" INTEGER, "name" TEXT, "id_source" TEXT, "_deleted_fg" INTEGER, "_valid_from" TEXT, "_valid_to" TEXT, PRIMARY KEY ("_valid_to", "_source_key"));
CREATE TABLE IF NOT EXISTS "dwh_de_supplier_legacy" ("_source_key" TEXT NOT NULL, "id" INTEGER, "name" TEXT, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "dwh_de_purchase_loaded" ("_source_key" TEXT NOT NULL, "doc" INTEGER, "supplier" INTEGER, "plant" TEXT, "day" TEXT, "amount" TEXT, "doc_source" TEXT, "supplier_source" TEXT, "_deleted_fg" INTEGER, "_valid_from" TEXT, "_replaced_on" TEXT, "_run" INTEGER, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "dwh_de_purchase_legacy" ("_source_key" TEXT NOT NULL, "doc" INTEGER, "supplier" INTEGER, "plant" TEXT, "day" TEXT, "amount" TEXT, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "dwh_de_pos_loaded" ("_source_key" TEXT NOT NULL, "week" TEXT, "line" INTEGER, "shop" TEXT, "supplier" INTEGER, "net" TEXT, "supplier_source" TEXT, "supplier_code" TEXT, "_deleted_fg" INTEGER, "_valid_from" TEXT, "_replaced_on" TEXT, "_run" INTEGER, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
INSERT INTO dwh_de_pos_loaded VALUES('2020-01-06|1','2020-01-06',1,'North',500,'10','500','N-1',0,NULL,NULL,2);
INSERT INTO dwh_de_pos_loaded VALUES('2020-01-13|1','2020-01-13',1,'North',500,'21','500','N-1',0,NULL,NULL,3);
CREATE TABLE IF NOT EXISTS "dwh_de_pos_legacy" ("_source_key" TEXT NOT NULL, "week" TEXT, "line" INTEGER, "shop" TEXT, "supplier" INTEGER, "net" TEXT, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
CREATE UNIQUE INDEX keybridge_mappings_by_target ON keybridge_mappings (old_address, year);
CREATE UNIQUE INDEX keybridge_mappings_by_old_id ON keybridge_mappings (old_id, domain, country, year);
CREATE INDEX keybridge_stand_ins_by_feed ON keybridge_stand_ins (feed, country);
CREATE INDEX keybridge_runs_by_feed ON keybridge_runs (feed, run);
CREATE INDEX keybridge_rejects_by_key ON keybridge_rejects (address);
CREATE INDEX keybridge_run_files_by_feed ON keybridge_run_files (feed, run);
CREATE INDEX keybridge_run_files_delivered ON keybridge_run_files (feed, run) WHERE is_delivery = 1;
CREATE INDEX keybridge_run_files_by_name ON keybridge_run_files (name, feed, run);
CREATE INDEX keybridge_run_files_by_shape ON keybridge_run_files (name_shape, feed, run);
CREATE INDEX keybridge_run_files_by_content ON keybridge_run_files (content_hash);
CREATE INDEX keybridge_run_files_by_rows ON keybridge_run_files (rows_hash);
CREATE INDEX keybridge_run_files_by_layout ON keybridge_run_files (feed, layout, run);
CREATE INDEX keybridge_codes_by_id ON keybridge_codes (id_address);
CREATE INDEX keybridge_rejects_discarded ON keybridge_rejects (feed) WHERE discarded = 1;
CREATE INDEX keybridge_slices_by_run ON keybridge_slices (run);
CREATE INDEX "dwh_de_by_5f4253cd974e0a9e" ON "dwh_de_supplier_legacy" ("id");
CREATE INDEX "dwh_de_by_9b340706d056a2f6" ON "dwh_de_purchase_legacy" ("doc");
CREATE INDEX "dwh_de_by_11ea342c94b22d59" ON "dwh_de_pos_legacy" ("week", "line");
CREATE INDEX "keybridge_by_0a045706ff6c8654" ON "keybridge_holds_supplier" (value, country, _source_key);
CREATE INDEX "dwh_de_by_271157996032e445" ON "dwh_de_supplier_loaded" ("id");
CREATE INDEX "dwh_de_by_581da6f9aa42aa01" ON "dwh_de_supplier_past" (_source_key);
CREATE INDEX "dwh_de_by_19bdb78febb443dd" ON "dwh_de_supplier_past" ("id");
CREATE VIEW "ref_countries" AS SELECT CAST(NULLIF("country", '') AS TEXT) AS "country", CAST(NULLIF("name", '') AS TEXT) AS "name", CAST(NULLIF("languages", '') AS TEXT) AS "languages", CAST(NULLIF("letter", '') AS TEXT) AS "letter" FROM "keybridge_countries";
CREATE VIEW "ref_rules" AS SELECT CAST(NULLIF("attribute", '') AS TEXT) AS "attribute", CAST(NULLIF("value", '') AS TEXT) AS "value", CAST(NULLIF("valid_from", '') AS TEXT) AS "valid_from", CAST(NULLIF("country", '') AS TEXT) AS "country", CAST(NULLIF("valid_to", '') AS TEXT) AS "valid_to" FROM "keybridge_rules";
CREATE VIEW "ref_mappings" AS SELECT CAST(NULLIF("domain", '') AS TEXT) AS "domain", CAST(NULLIF("country", '') AS TEXT) AS "country", CAST(NULLIF("year", '') AS INTEGER) AS "year", CAST(NULLIF("new_id", '') AS TEXT) AS "new_id", CAST(NULLIF("old_id", '') AS TEXT) AS "old_id", CAST(NULLIF("role", '') AS TEXT) AS "role", CAST(NULLIF("note", '') AS TEXT) AS "note" FROM "keybridge_mappings";
CREATE VIEW "ref_ranges" AS SELECT CAST(NULLIF("domain", '') AS TEXT) AS "domain", CAST(NULLIF("name", '') AS TEXT) AS "name", CAST(NULLIF("from", '') AS TEXT) AS "from", CAST(NULLIF("to", '') AS TEXT) AS "to", CAST(NULLIF("countries", '') AS TEXT) AS "countries", CAST(NULLIF("from_year", '') AS INTEGER) AS "from_year", CAST(NULLIF("to_year", '') AS INTEGER) AS "to_year", CAST(NULLIF("note", '') AS TEXT) AS "note", CAST(NULLIF("within", '') AS TEXT) AS "within", CAST(NULLIF("type", '') AS TEXT) AS "type" FROM "keybridge_ranges";
CREATE VIEW "ref_codes" AS SELECT CAST(NULLIF("domain", '') AS TEXT) AS "domain", CAST(NULLIF("partner", '') AS TEXT) AS "partner", CAST(NULLIF("code", '') AS TEXT) AS "code", CAST(NULLIF("id", '') AS TEXT) AS "id", CAST(NULLIF("note", '') AS TEXT) AS "note" FROM "keybridge_codes";
CREATE VIEW "dwh_supplier_held" AS SELECT CAST(NULLIF(h.country, '') AS TEXT) AS "country_code", t."id" AS "id", t."name" AS "name", CAST(h.causes AS TEXT) AS "_causes", CAST(h.since AS TEXT) AS "_since" FROM "keybridge_holds_supplier" h JOIN (SELECT c._source_key AS "_source_key", j."id" AS "id", j."name" AS "name", j."_dmr" AS "_dmr", c._deleted_fg AS "_deleted_fg", j."_dcr" AS "_dcr", CASE WHEN j._deleted_fg = 1 THEN j._dmr END AS "_deleted_on", j."_delete_stamp" AS "_delete_stamp", c._update_hash AS "_update_hash", c._run AS "_run" FROM "keybridge_current_supplier" c JOIN "keybridge_journal_supplier" j ON j._run = c._run AND j._source_key = c._source_key) t ON t._source_key = h._source_key WHERE h.causes <> '';
CREATE VIEW "ods_supplier" AS SELECT c._source_key AS "_source_key", j."id" AS "id", j."name" AS "name", j."_dmr" AS "_dmr", c._deleted_fg AS "_deleted_fg", j."_dcr" AS "_dcr", CASE WHEN j._deleted_fg = 1 THEN j._dmr END AS "_deleted_on", j."_delete_stamp" AS "_delete_stamp", c._update_hash AS "_update_hash", c._run AS "_run" FROM "keybridge_current_supplier" c JOIN "keybridge_journal_supplier" j ON j._run = c._run AND j._source_key = c._source_key;
CREATE VIEW "dwh_purchase_held" AS SELECT CAST(NULLIF(h.country, '') AS TEXT) AS "country_code", t."doc" AS "doc", t."supplier" AS "supplier", t."plant" AS "plant", t."day" AS "day", CAST(t."amount" AS REAL) AS "amount", CAST(h.causes AS TEXT) AS "_causes", CAST(h.since AS TEXT) AS "_since" FROM "keybridge_holds_purchase" h JOIN (SELECT c._source_key AS "_source_key", j."doc" AS "doc", j."supplier" AS "supplier", j."plant" AS "plant", j."day" AS "day", j."amount" AS "amount", j."_dmr" AS "_dmr", c._deleted_fg AS "_deleted_fg", j."_dcr" AS "_dcr", CASE WHEN j._deleted_fg = 1 THEN j._dmr END AS "_deleted_on", j."_delete_stamp" AS "_delete_stamp", c._update_hash AS "_update_hash", c._run AS "_run" FROM "keybridge_current_purchase" c JOIN "keybridge_journal_purchase" j ON j._run = c._run AND j._source_key = c._source_key) t ON t._source_key = h._source_key WHERE h.causes <> '';
CREATE VIEW "ods_purchase" AS SELECT c._source_key AS "_source_key", j."doc" AS "doc", j."supplier" AS "supplier", j."plant" AS "plant", j."day" AS "day", j."amount" AS "amount", j."_dmr" AS "_dmr", c._deleted_fg AS "_deleted_fg", j."_dcr" AS "_dcr", CASE WHEN j._deleted_fg = 1 THEN j._dmr END AS "_deleted_on", j."_delete_stamp" AS "_delete_stamp", c._update_hash AS "_update_hash", c._run AS "_run" FROM "keybridge_current_purchase" c JOIN "keybridge_journal_purchase" j ON j._run = c._run AND j._source_key = c._source_key;
CREATE VIEW "dwh_pos_held" AS SELECT CAST(NULLIF(h.country, '') AS TEXT) AS "country_code", t."week" AS "week", t."line" AS "line", t."shop" AS "shop", t."supplier" AS "supplier", CAST(t."net" AS REAL) AS "net", CAST(h.causes AS TEXT) AS "_causes", CAST(h.since AS TEXT) AS "_since" FROM "keybridge_holds_pos" h JOIN (SELECT c._source_key AS "_source_key", j."week" AS "week", j."line" AS "line", j."shop" AS "shop", j."supplier" AS "supplier", j."net" AS "net", j."_dmr" AS "_dmr", c._deleted_fg AS "_deleted_fg", j."_dcr" AS "_dcr", CASE WHEN j._deleted_fg = 1 THEN j._dmr END AS "_deleted_on", j."_delete_stamp" AS "_delete_stamp", c._update_hash AS "_update_hash", c._run AS "_run" FROM "keybridge_current_pos" c JOIN "keybridge_journal_pos" j ON j._run = c._run AND j._source_key = c._source_key) t ON t._source_key = h._source_key WHERE h.causes <> '';
CREATE VIEW "ods_pos" AS SELECT c._source_key AS "_source_key", j."week" AS "week", j."line" AS "line", j."shop" AS "shop", j."supplier" AS "supplier", j."net" AS "net", j."_dmr" AS "_dmr", c._deleted_fg AS "_deleted_fg", j."_dcr" AS "_dcr", CASE WHEN j._deleted_fg = 1 THEN j._dmr END AS "_deleted_on", j."_delete_stamp" AS "_delete_stamp", c._update_hash AS "_update_hash", c._run AS "_run" FROM "keybridge_current_pos" c JOIN "keybridge_journal_pos" j ON j._run = c._run AND j._source_key = c._source_key;
CREATE VIEW "dwh_supplier" AS SELECT CAST('DE' AS TEXT) AS "country_code", `id` AS "id", `name` AS "name", CAST(NULL AS TEXT) AS "id_source", CAST(COALESCE((SELECT m0.new_id FROM "keybridge_mappings" m0 WHERE m0.old_id = CAST(t."id" AS text) AND m0.domain = 'supplier' AND m0.country = 'DE' AND m0.year = '' AND m0.role <> 'rekey'), 'DE:' || CAST(t."id" AS text)) AS TEXT) AS "id_global", CAST('DE:' || CAST(t."id" AS text) AS TEXT) AS "id_key", CAST(0 AS INTEGER) AS "_deleted_fg", CAST(0 AS INTEGER) AS "_inferred" FROM "dwh_de_supplier_legacy" t WHERE NOT EXISTS (SELECT 1 FROM "dwh_de_supplier_loaded" l WHERE l._replaced_on IS NOT NULL AND l."id" = t."id")
UNION ALL SELECT CAST('DE' AS TEXT), `id`, `name`, CAST(t."id_source" AS TEXT), CAST(t."id_source" AS TEXT), CAST('DE:' || CAST(t."id" AS text) AS TEXT), t._deleted_fg, CAST(0 AS INTEGER) FROM "dwh_de_supplier_loaded" t
UNION ALL SELECT CAST('DE' AS TEXT), CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER), CAST(NULL AS TEXT), CAST(NULLIF(t.source_id, '') AS TEXT), CAST(COALESCE(NULLIF(t.source_id, ''), 'DE:' || CAST(CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER) AS text)) AS TEXT), CAST('DE:' || CAST(CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER) AS text) AS TEXT), CAST(0 AS INTEGER), CAST(CASE WHEN t.source_id = '' THEN 0 ELSE 1 END AS INTEGER) FROM "keybridge_stand_ins" t WHERE t.feed = 'supplier' AND t.country = 'DE' AND (t.source_id <> '' OR NOT EXISTS (SELECT 1 FROM "dwh_de_supplier_legacy" g WHERE g."id" = CAST('-1' AS INTEGER)));
CREATE VIEW "ods_supplier_by_country" AS SELECT r.country_code AS "country_code", c._source_key AS "_source_key", j."id" AS "id", j."name" AS "name", j."_dmr" AS "_dmr", c._deleted_fg AS "_deleted_fg", j."_dcr" AS "_dcr", CASE WHEN j._deleted_fg = 1 THEN j._dmr END AS "_deleted_on", j."_delete_stamp" AS "_delete_stamp", c._update_hash AS "_update_hash", c._run AS "_run" FROM "keybridge_current_supplier" c JOIN "keybridge_journal_supplier" j ON j._run = c._run AND j._source_key = c._source_key LEFT JOIN (SELECT _source_key, CAST(NULLIF(country, '') AS TEXT) AS country_code FROM "keybridge_holds_supplier" WHERE causes <> ''
UNION ALL SELECT _source_key, CAST('DE' AS TEXT) FROM "dwh_de_supplier_loaded" WHERE _deleted_fg = 0) r ON r._source_key = c._source_key WHERE c._deleted_fg = 0;
CREATE VIEW "dwh_supplier_versions" AS SELECT CAST('DE' AS TEXT) AS "country_code", t."id" AS "id", t."name" AS "name", CAST(NULL AS TEXT) AS "id_source", CAST(COALESCE((SELECT m0.new_id FROM "keybridge_mappings" m0 WHERE m0.old_id = CAST(t."id" AS text) AND m0.domain = 'supplier' AND m0.country = 'DE' AND m0.year = '' AND m0.role <> 'rekey'), 'DE:' || CAST(t."id" AS text)) AS TEXT) AS "id_global", CAST('DE:' || CAST(t."id" AS text) AS TEXT) AS "id_key", CAST(0 AS INTEGER) AS "_deleted_fg", CAST(0 AS INTEGER) AS "_inferred", CASE WHEN substr(CAST('1900-01-01 00:00:00' AS TEXT), 11) = ' 00:00:00' THEN substr(CAST('1900-01-01 00:00:00' AS TEXT), 1, 10) ELSE CAST('1900-01-01 00:00:00' AS TEXT) END AS "_valid_from", CASE WHEN substr(COALESCE(l._replaced_on, CAST('9999-12-31 00:00:00' AS TEXT)), 11) = ' 00:00:00' THEN substr(COALESCE(l._replaced_on, CAST('9999-12-31 00:00:00' AS TEXT)), 1, 10) ELSE COALESCE(l._replaced_on, CAST('9999-12-31 00:00:00' AS TEXT)) END AS "_valid_to" FROM "dwh_de_supplier_legacy" t LEFT JOIN "dwh_de_supplier_loaded" l ON l._replaced_on IS NOT NULL AND l."id" = t."id"
UNION ALL SELECT CAST('DE' AS TEXT), `id`, `name`, CAST(t."id_source" AS TEXT), CAST(t."id_source" AS TEXT), CAST('DE:' || CAST(t."id" AS text) AS TEXT), t._deleted_fg, CAST(0 AS INTEGER), CASE WHEN substr(t._valid_from, 11) = ' 00:00:00' THEN substr(t._valid_from, 1, 10) ELSE t._valid_from END, CASE WHEN substr(CAST('9999-12-31 00:00:00' AS TEXT), 11) = ' 00:00:00' THEN substr(CAST('9999-12-31 00:00:00' AS TEXT), 1, 10) ELSE CAST('9999-12-31 00:00:00' AS TEXT) END FROM "dwh_de_supplier_loaded" t
UNION ALL SELECT CAST('DE' AS TEXT), CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER), CAST(NULL AS TEXT), CAST(NULLIF(t.source_id, '') AS TEXT), CAST(COALESCE(NULLIF(t.source_id, ''), 'DE:' || CAST(CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER) AS text)) AS TEXT), CAST('DE:' || CAST(CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER) AS text) AS TEXT), CAST(0 AS INTEGER), CAST(CASE WHEN t.source_id = '' THEN 0 ELSE 1 END AS INTEGER), CASE WHEN substr(CAST('1900-01-01 00:00:00' AS TEXT), 11) = ' 00:00:00' THEN substr(CAST('1900-01-01 00:00:00' AS TEXT), 1, 10) ELSE CAST('1900-01-01 00:00:00' AS TEXT) END, CASE WHEN substr(CAST('9999-12-31 00:00:00' AS TEXT), 11) = ' 00:00:00' THEN substr(CAST('9999-12-31 00:00:00' AS TEXT), 1, 10) ELSE CAST('9999-12-31 00:00:00' AS TEXT) END FROM "keybridge_stand_ins" t WHERE t.feed = 'supplier' AND t.country = 'DE' AND (t.source_id <> '' OR NOT EXISTS (SELECT 1 FROM "dwh_de_supplier_legacy" g WHERE g."id" = CAST('-1' AS INTEGER)))
UNION ALL SELECT CAST('DE' AS TEXT), `id`, `name`, CAST(t."id_source" AS TEXT), CAST(t."id_source" AS TEXT), CAST('DE:' || CAST(t."id" AS text) AS TEXT), t._deleted_fg, CAST(0 AS INTEGER), CASE WHEN substr(t._valid_from, 11) = ' 00:00:00' THEN substr(t._valid_from, 1, 10) ELSE t._valid_from END, CASE WHEN substr(t._valid_to, 11) = ' 00:00:00' THEN substr(t._valid_to, 1, 10) ELSE t._valid_to END FROM "dwh_de_supplier_past" t;
CREATE VIEW "dwh_de_supplier" AS SELECT CAST('DE' AS TEXT) AS "country_code", `id` AS "id", `name` AS "name", CAST(NULL AS TEXT) AS "id_source", CAST(COALESCE((SELECT m0.new_id FROM "keybridge_mappings" m0 WHERE m0.old_id = CAST(t."id" AS text) AND m0.domain = 'supplier' AND m0.country = 'DE' AND m0.year = '' AND m0.role <> 'rekey'), 'DE:' || CAST(t."id" AS text)) AS TEXT) AS "id_global", CAST('DE:' || CAST(t."id" AS text) AS TEXT) AS "id_key", CAST(0 AS INTEGER) AS "_deleted_fg", CAST(0 AS INTEGER) AS "_inferred" FROM "dwh_de_supplier_legacy" t WHERE NOT EXISTS (SELECT 1 FROM "dwh_de_supplier_loaded" l WHERE l._replaced_on IS NOT NULL AND l."id" = t."id")
UNION ALL SELECT CAST('DE' AS TEXT), `id`, `name`, CAST(t."id_source" AS TEXT), CAST(t."id_source" AS TEXT), CAST('DE:' || CAST(t."id" AS text) AS TEXT), t._deleted_fg, CAST(0 AS INTEGER) FROM "dwh_de_supplier_loaded" t
UNION ALL SELECT CAST('DE' AS TEXT), CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER), CAST(NULL AS TEXT), CAST(NULLIF(t.source_id, '') AS TEXT), CAST(COALESCE(NULLIF(t.source_id, ''), 'DE:' || CAST(CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER) AS text)) AS TEXT), CAST('DE:' || CAST(CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER) AS text) AS TEXT), CAST(0 AS INTEGER), CAST(CASE WHEN t.source_id = '' THEN 0 ELSE 1 END AS INTEGER) FROM "keybridge_stand_ins" t WHERE t.feed = 'supplier' AND t.country = 'DE' AND (t.source_id <> '' OR NOT EXISTS (SELECT 1 FROM "dwh_de_supplier_legacy" g WHERE g."id" = CAST('-1' AS INTEGER)));
CREATE VIEW "dwh_purchase" AS SELECT CAST('DE' AS TEXT) AS "country_code", `doc` AS "doc", `supplier` AS "supplier", `plant` AS "plant", `day` AS "day", CAST(`amount` AS REAL) AS "amount", CAST(NULL AS TEXT) AS "doc_source", CAST(COALESCE((SELECT m0.new_id FROM "keybridge_mappings" m0 WHERE m0.old_id = CAST(t."doc" AS text) AND m0.domain = 'document' AND m0.country = 'DE' AND m0.year = '' AND m0.role <> 'rekey'), 'DE:' || CAST(t."doc" AS text)) AS TEXT) AS "doc_global", CAST('DE:' || CAST(t."doc" AS text) AS TEXT) AS "doc_key", CAST(NULL AS TEXT) AS "supplier_source", CAST(COALESCE((SELECT m1.new_id FROM "keybridge_mappings" m1 WHERE m1.old_id = CAST(t."supplier" AS text) AND m1.domain = 'supplier' AND m1.country = 'DE' AND m1.year = '' AND m1.role <> 'rekey'), 'DE:' || CAST(t."supplier" AS text)) AS TEXT) AS "supplier_global", CAST('DE:' || CAST(t."supplier" AS text) AS TEXT) AS "supplier_key", CAST(0 AS INTEGER) AS "_deleted_fg" FROM "dwh_de_purchase_legacy" t
UNION ALL SELECT CAST('DE' AS TEXT), `doc`, `supplier`, `plant`, `day`, CAST(`amount` AS REAL), CAST(t."doc_source" AS TEXT), CAST(t."doc_source" AS TEXT), CAST('DE:' || CAST(t."doc" AS text) AS TEXT), CAST(t."supplier_source" AS TEXT), CAST(t."supplier_source" AS TEXT), CAST('DE:' || CAST(t."supplier" AS text) AS TEXT), t._deleted_fg FROM "dwh_de_purchase_loaded" t;
CREATE VIEW "ods_purchase_by_country" AS SELECT r.country_code AS "country_code", c._source_key AS "_source_key", j."doc" AS "doc", j."supplier" AS "supplier", j."plant" AS "plant", j."day" AS "day", j."amount" AS "amount", j."_dmr" AS "_dmr", c._deleted_fg AS "_deleted_fg", j."_dcr" AS "_dcr", CASE WHEN j._deleted_fg = 1 THEN j._dmr END AS "_deleted_on", j."_delete_stamp" AS "_delete_stamp", c._update_hash AS "_update_hash", c._run AS "_run" FROM "keybridge_current_purchase" c JOIN "keybridge_journal_purchase" j ON j._run = c._run AND j._source_key = c._source_key LEFT JOIN (SELECT _source_key, CAST(NULLIF(country, '') AS TEXT) AS country_code FROM "keybridge_holds_purchase" WHERE causes <> ''
UNION ALL SELECT _source_key, CAST('DE' AS TEXT) FROM "dwh_de_purchase_loaded" WHERE _deleted_fg = 0) r ON r._source_key = c._source_key WHERE c._deleted_fg = 0;
CREATE VIEW "dwh_de_purchase" AS SELECT CAST('DE' AS TEXT) AS "country_code", `doc` AS "doc", `supplier` AS "supplier", `plant` AS "plant", `day` AS "day", CAST(`amount` AS REAL) AS "amount", CAST(NULL AS TEXT) AS "doc_source", CAST(COALESCE((SELECT m0.new_id FROM "keybridge_mappings" m0 WHERE m0.old_id = CAST(t."doc" AS text) AND m0.domain = 'document' AND m0.country = 'DE' AND m0.year = '' AND m0.role <> 'rekey'), 'DE:' || CAST(t."doc" AS text)) AS TEXT) AS "doc_global", CAST('DE:' || CAST(t."doc" AS text) AS TEXT) AS "doc_key", CAST(NULL AS TEXT) AS "supplier_source", CAST(COALESCE((SELECT m1.new_id FROM "keybridge_mappings" m1 WHERE m1.old_id = CAST(t."supplier" AS text) AND m1.domain = 'supplier' AND m1.country = 'DE' AND m1.year = '' AND m1.role <> 'rekey'), 'DE:' || CAST(t."supplier" AS text)) AS TEXT) AS "supplier_global", CAST('DE:' || CAST(t."supplier" AS text) AS TEXT) AS "supplier_key", CAST(0 AS INTEGER) AS "_deleted_fg" FROM "dwh_de_purchase_legacy" t
UNION ALL SELECT CAST('DE' AS TEXT), `doc`, `supplier`, `plant`, `day`, CAST(`amount` AS REAL), CAST(t."doc_source" AS TEXT), CAST(t."doc_source" AS TEXT), CAST('DE:' || CAST(t."doc" AS text) AS TEXT), CAST(t."supplier_source" AS TEXT), CAST(t."supplier_source" AS TEXT), CAST('DE:' || CAST(t."supplier" AS text) AS TEXT), t._deleted_fg FROM "dwh_de_purchase_loaded" t;
CREATE VIEW "dwh_pos" AS SELECT CAST('DE' AS TEXT) AS "country_code", `week` AS "week", `line` AS "line", `shop` AS "shop", `supplier` AS "supplier", CAST(`net` AS REAL) AS "net", CAST(NULL AS TEXT) AS "supplier_source", CAST(COALESCE((SELECT m3.new_id FROM "keybridge_mappings" m3 WHERE m3.old_id = CAST(t."supplier" AS text) AND m3.domain = 'supplier' AND m3.country = 'DE' AND m3.year = '' AND m3.role <> 'rekey'), 'DE:' || CAST(t."supplier" AS text)) AS TEXT) AS "supplier_global", CAST('DE:' || CAST(t."supplier" AS text) AS TEXT) AS "supplier_key", CAST(NULL AS TEXT) AS "supplier_code", CAST(0 AS INTEGER) AS "_deleted_fg" FROM "dwh_de_pos_legacy" t
UNION ALL SELECT CAST('DE' AS TEXT), `week`, `line`, `shop`, `supplier`, CAST(`net` AS REAL), CAST(t."supplier_source" AS TEXT), CAST(t."supplier_source" AS TEXT), CAST('DE:' || CAST(t."supplier" AS text) AS TEXT), CAST(t."supplier_code" AS TEXT), t._deleted_fg FROM "dwh_de_pos_loaded" t;
CREATE VIEW "ods_pos_by_country" AS SELECT r.country_code AS "country_code", c._source_key AS "_source_key", j."week" AS "week", j."line" AS "line", j."shop" AS "shop", j."supplier" AS "supplier", j."net" AS "net", j."_dmr" AS "_dmr", c._deleted_fg AS "_deleted_fg", j."_dcr" AS "_dcr", CASE WHEN j._deleted_fg = 1 THEN j._dmr END AS "_deleted_on", j."_delete_stamp" AS "_delete_stamp", c._update_hash AS "_update_hash", c._run AS "_run" FROM "keybridge_current_pos" c JOIN "keybridge_journal_pos" j ON j._run = c._run AND j._source_key = c._source_key LEFT JOIN (SELECT _source_key, CAST(NULLIF(country, '') AS TEXT) AS country_code FROM "keybridge_holds_pos" WHERE causes <> ''
UNION ALL SELECT _source_key, CAST('DE' AS TEXT) FROM "dwh_de_pos_loaded" WHERE _deleted_fg = 0) r ON r._source_key = c._source_key WHERE c._deleted_fg = 0;
CREATE VIEW "dwh_de_pos" AS SELECT CAST('DE' AS TEXT) AS "country_code", `week` AS "week", `line` AS "line", `shop` AS "shop", `supplier` AS "supplier", CAST(`net` AS REAL) AS "net", CAST(NULL AS TEXT) AS "supplier_source", CAST(COALESCE((SELECT m3.new_id FROM "keybridge_mappings" m3 WHERE m3.old_id = CAST(t."supplier" AS text) AND m3.domain = 'supplier' AND m3.country = 'DE' AND m3.year = '' AND m3.role <> 'rekey'), 'DE:' || CAST(t."supplier" AS text)) AS TEXT) AS "supplier_global", CAST('DE:' || CAST(t."supplier" AS text) AS TEXT) AS "supplier_key", CAST(NULL AS TEXT) AS "supplier_code", CAST(0 AS INTEGER) AS "_deleted_fg" FROM "dwh_de_pos_legacy" t
UNION ALL SELECT CAST('DE' AS TEXT), `week`, `line`, `shop`, `supplier`, CAST(`net` AS REAL), CAST(t."supplier_source" AS TEXT), CAST(t."supplier_source" AS TEXT), CAST('DE:' || CAST(t."supplier" AS text) AS TEXT), CAST(t."supplier_code" AS TEXT), t._deleted_fg FROM "dwh_de_pos_loaded" t;
CREATE INDEX "keybridge_by_d72a216f7433e8df" ON "keybridge_journal_pos" ("supplier");
CREATE INDEX "keybridge_by_bfa48623bd761540" ON "keybridge_current_pos" (_slice);
CREATE INDEX "keybridge_by_190eebe1182b1708" ON "keybridge_holds_pos" (value, country, _source_key);
COMMIT;
