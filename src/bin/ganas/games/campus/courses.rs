//! A course for each classroom: its intakes, its classes, what its students learn, and its exams.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    CampusConfig, CurrentCampus, STUDENT,
    building::Building,
    faculty::LECTERN,
    people::{self, Leaving},
};
use crate::games::roster::Roster;

/// The topics of messages, each about a classroom.
pub const CLASS: &str = "class";
pub const EXAM: &str = "exam";
/// The last share of a day is for an exam, and for the next intake to arrive.
const EXAM_TIME: f32 = 0.3;
const SECONDS_BETWEEN_ARRIVALS: f32 = 2.0;

#[derive(Component)]
pub struct Student {
    pub course: usize,
    /// When the term is over, in seconds.
    term_ends: f32,
    pub is_enrolled: bool,
    /// 1 passes.
    pub knowledge: f32,
    aptitude: f32,
}

pub struct Course {
    pub room: Entity,
    size: usize,
    /// Of the intake that is being taught.
    term_ends: f32,
    pub exam_ends: f32,
    yet_to_arrive: usize,
    next_arrival: f32,
    /// When the class that is under way began.
    pub class_since: Option<f32>,
    /// The professor's run, which tells one class from the next with no break between them.
    lecture: Option<Ticket>,
}

#[derive(Resource)]
pub struct Courses(pub Vec<Course>);

fn group(course: usize, term_ends: f32) -> Group {
    Group::new(&format!("course {course} until {term_ends}"))
}

/// Terms are staggered, and those that are under way have studied as an average student would have.
pub fn begin(world: &mut World, faculty: &CampusConfig) {
    let rooms = faculty
        .rooms
        .iter()
        .zip(&world.resource::<Building>().rooms)
        .filter(|(room, _)| room.is_a_classroom());
    let rooms: Vec<Entity> = rooms.map(|(_, entity)| *entity).collect();
    let staff = faculty.professors + faculty.janitors;
    let students =
        world.resource::<Roster>().setup.bots.map_or(faculty.students, |people| people.saturating_sub(staff));
    let mut courses = Vec::new();
    for (position, &room) in rooms.iter().enumerate() {
        let days_done = position as u32 % faculty.term;
        let size = (students + rooms.len() - 1 - position) / rooms.len();
        let term_ends = (faculty.term - days_done) as f32 * faculty.day;
        for _ in 0..size {
            take_in(world, position, term_ends, Some(days_done as f32 / faculty.term as f32));
        }
        courses.push(Course {
            room,
            size,
            term_ends,
            exam_ends: 0.0,
            yet_to_arrive: 0,
            next_arrival: 0.0,
            class_since: None,
            lecture: None,
        });
    }
    world.insert_resource(Courses(courses));
}

/// A newcomer, or one who has done a share of the term.
fn take_in(world: &mut World, course: usize, term_ends: f32, share_done: Option<f32>) {
    let person = people::admit(world, STUDENT, share_done.is_none());
    let aptitude = 0.7 + 0.6 * world.resource_mut::<Roster>().chance.f32();
    let knowledge = share_done.unwrap_or(0.0) * 1.15 * aptitude;
    let student = Student { course, term_ends, is_enrolled: share_done.is_some(), knowledge, aptitude };
    world.entity_mut(person).insert((student, group(course, term_ends)));
}

pub fn days_to_exam(
    In(bot): In<Entity>,
    time: Res<Time>,
    plan: Res<CurrentCampus>,
    students: Query<&Student>,
) -> Option<f32> {
    Some(((students.get(bot).ok()?.term_ends - time.elapsed_secs()) / plan.0.day - EXAM_TIME).max(0.0))
}

pub fn keep_calendar(
    mut commands: Commands,
    (time, plan): (Res<Time>, Res<CurrentCampus>),
    (mut courses, mut outbox, mut roster): (ResMut<Courses>, ResMut<Outbox>, ResMut<Roster>),
    mut students: Query<(&Name, &Student, &mut Leaving)>,
) {
    let now = time.elapsed_secs();
    let faculty = &plan.0;
    for (position, course) in courses.0.iter_mut().enumerate() {
        if now >= course.term_ends - EXAM_TIME * faculty.day {
            let call = BotMessage::new(EXAM).about(course.room).fading_over(course.term_ends - now);
            outbox.send_to_group(group(position, course.term_ends), call);
            course.exam_ends = course.term_ends;
            course.yet_to_arrive = course.size;
            course.term_ends += faculty.term as f32 * faculty.day;
        }
        if course.yet_to_arrive > 0 && now >= course.next_arrival {
            let term_ends = course.term_ends;
            let gap = SECONDS_BETWEEN_ARRIVALS.min(EXAM_TIME * faculty.day / course.size as f32);
            course.yet_to_arrive = course.yet_to_arrive - 1;
            course.next_arrival = now + gap;
            commands.queue(move |world: &mut World| take_in(world, position, term_ends, None));
        }
    }
    for position in 0..roster.people.len() {
        if let Ok((name, student, mut leaving)) = students.get_mut(roster.people[position])
            && now >= student.term_ends
            && !std::mem::replace(&mut leaving.0, true)
        {
            roster.note("missed_exam", name);
        }
    }
}

/// A class is on for as long as a professor is at the room's lectern.
pub fn call_classes(
    time: Res<Time>,
    (mut courses, mut outbox, mut roster): (ResMut<Courses>, ResMut<Outbox>, ResMut<Roster>),
    (objects, professors): (Query<&Usable>, Query<(&Name, &UseObject, &Run<UseObject>), Without<Student>>),
    mut students: Query<(&Student, &mut Inbox)>,
) {
    for (position, course) in courses.0.iter_mut().enumerate() {
        let is_this_lectern =
            |object: &Usable| object.kind() == LECTERN && object.room() == Some(course.room);
        let lecture = professors.iter().find(|(_, using, _)| {
            using.in_use().is_some_and(|object| objects.get(object).is_ok_and(is_this_lectern))
        });
        let ticket = lecture.map(|(.., run)| run.ticket());
        if std::mem::replace(&mut course.lecture, ticket) == ticket {
            continue;
        }
        match lecture {
            Some((name, using, _)) => {
                let call = BotMessage::new(CLASS).about(course.room).fading_over(using.seconds);
                outbox.send_to_group(group(position, course.term_ends), call);
                course.class_since = Some(time.elapsed_secs());
                roster.note("class", name);
            }
            None => {
                let called = students.iter_mut().filter(|(student, _)| student.course == position);
                called.for_each(|(_, mut inbox)| inbox.forget(CLASS));
                course.class_since = None;
            }
        }
    }
}

pub fn is_in_class(using: &UseObject) -> bool {
    using.room == CLASS && using.in_use().is_some()
}

pub fn study(time: Res<Time>, plan: Res<CurrentCampus>, mut students: Query<(&mut Student, &UseObject)>) {
    for (mut student, using) in &mut students {
        let effort = f32::from(using.kind == "table" && using.in_use().is_some())
            + f32::from(is_in_class(using)) / 2.0;
        student.knowledge += effort * student.aptitude * time.delta_secs() / plan.0.pass_mark;
    }
}
