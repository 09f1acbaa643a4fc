// A workgroup is split into teams, whose threads combine terms with no barrier. A team is a subgroup or, where there
// are none, one thread. A kernel finds its data by its `TeamMember` alone, and so is written once for both. Each gives:
//
//   acrossLanes(term)          the team's terms, combined
//   sumBeforeLane(term)        the sum of the terms in the team's lower lanes
//   acrossTeams(member, term)  the same two for the workgroup, of one term from each team; it holds a barrier

#expect KEEPS_LARGEST, Term

struct TeamMember {
  team: u32,
  // How many threads the earlier teams have. Teams need not be equally wide.
  first: u32,
  lane: u32,
  width: u32,
}

struct Combined {
  before: Term,
  total: Term,
}

// Zero changes nothing, either way.
fn combine(a: Term, b: Term) -> Term {
  return select(a + b, max(a, b), KEEPS_LARGEST);
}

fn combineVector(terms: vec4<Term>) -> Term {
  return combine(combine(terms.x, terms.y), combine(terms.z, terms.w));
}

// Stands in for local_invocation_index, but runs through one team after another.
fn threadOf(member: TeamMember) -> u32 {
  return member.first + member.lane;
}

// Where each thread takes `steps` items: a team's items are contiguous, and so are those of one step.
fn itemOf(member: TeamMember, step: i32, steps: u32) -> u32 {
  return member.first * steps + u32(step) * member.width + member.lane;
}
