// Teams of one thread, for devices with no subgroups.

#import WORKGROUP_X, workgroupAt from ./grid
#import combine, Combined, TeamMember, Term from ./teams
#expect work

const TERMS_PER_ROW = 16;

var<workgroup> teamTerms: array<Term, WORKGROUP_X>;
var<workgroup> rowTerms: array<Term, WORKGROUP_X / TERMS_PER_ROW>;

fn acrossLanes(term: Term) -> Term {
  return term;
}

fn sumBeforeLane(term: Term) -> Term {
  return 0;
}

// The terms are taken as a square: along each row, then down the rows' totals. That needs two barriers, not eight.
fn acrossTeams(member: TeamMember, term: Term) -> Combined {
  teamTerms[member.team] = term;
  workgroupBarrier();
  let row = member.team / TERMS_PER_ROW;
  var inRow: Term;
  for (var team = row * TERMS_PER_ROW; team < member.team; team++) {
    inRow = combine(inRow, teamTerms[team]);
  }
  if (member.team % TERMS_PER_ROW == TERMS_PER_ROW - 1) {
    rowTerms[row] = combine(inRow, term);
  }
  workgroupBarrier();
  var rows: Combined;
  for (var other = 0u; other < WORKGROUP_X / TERMS_PER_ROW; other++) {
    rows.before = select(rows.before, rows.total, other == row);
    rows.total = combine(rows.total, rowTerms[other]);
  }
  return Combined(combine(rows.before, inRow), rows.total);
}

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
  work(TeamMember(thread, thread, 0, 1), workgroupAt(workgroup).x);
}
