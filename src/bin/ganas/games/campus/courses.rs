//! A course for each classroom: its intakes, its classes, what its students learn, and its exams.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    CampusConfig, CurrentCampus, STUDENT,
    building::Building,
    config::LECTERN,
    people::{self, Arrival, Leaving},
};
use crate::games::roster::Roster;

/// The topic of the message that calls students to a classroom for a class.
pub const CLASS: &str = "class";
/// The topic of the message that calls them for an exam.
pub const EXAM: &str = "exam";
/// This share of a term's last day is for the exam, and for the next intake to arrive.
const EXAM_DAYS: f32 = 0.3;
const SECONDS_BETWEEN_ARRIVALS: f32 = 2.0;

#[derive(Component)]
pub struct Student {
    pub course: usize,
    /// When the term is over, in seconds.
    term_ends: f32,
    pub is_enrolled: bool,
    /// A student passes the exam with a knowledge of 1 or more.
    pub knowledge: f32,
    aptitude: f32,
}

pub struct Course {
    pub room: Entity,
    size: usize,
    /// When the term of the current intake is over, in seconds.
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

/// Returns the group of the students who take a course in one term.
fn intake_group(course: usize, term_ends: f32) -> Group {
    Group::new(&format!("course {course} until {term_ends}"))
}

/// Creates the courses and their first students. Terms are staggered, so most courses start part-way through.
pub fn start_courses(world: &mut World, config: &CampusConfig) {
    let rooms = config.rooms.iter().zip(&world.resource::<Building>().rooms);
    let classrooms: Vec<Entity> =
        rooms.filter(|(room, _)| room.is_a_classroom()).map(|(_, entity)| *entity).collect();
    let students = match world.resource::<Roster>().setup.bots {
        Some(people) => people.saturating_sub(config.professors + config.janitors),
        None => config.students,
    };

    let mut courses = Vec::new();
    for (index, &room) in classrooms.iter().enumerate() {
        // When the students do not divide evenly, the first courses take one more each.
        let size = (students + classrooms.len() - 1 - index) / classrooms.len();
        let days_done = index as u32 % config.term;
        let term_ends = (config.term - days_done) as f32 * config.day;
        for _ in 0..size {
            spawn_student(world, index, term_ends, Some(days_done as f32 / config.term as f32));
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

/// Spawns a newcomer or, given `share_done`, a student who has studied normally for that share of the term.
fn spawn_student(world: &mut World, course: usize, term_ends: f32, share_done: Option<f32>) {
    let is_enrolled = share_done.is_some();
    let arrival = if is_enrolled { Arrival::AlreadyInside } else { Arrival::AtGate };
    let person = people::spawn_person(world, STUDENT, arrival);
    let aptitude = 0.7 + 0.6 * world.resource_mut::<Roster>().chance.f32();
    let knowledge = share_done.unwrap_or(0.0) * 1.15 * aptitude;
    let student = Student { course, term_ends, is_enrolled, knowledge, aptitude };
    world.entity_mut(person).insert((student, intake_group(course, term_ends)));
}

pub fn days_to_exam(
    In(bot): In<Entity>,
    time: Res<Time>,
    campus: Res<CurrentCampus>,
    students: Query<&Student>,
) -> Option<f32> {
    let student = students.get(bot).ok()?;
    let days_left = (student.term_ends - time.elapsed_secs()) / campus.0.day;
    Some((days_left - EXAM_DAYS).max(0.0))
}

/// Calls each course's exam at the end of its term, and brings in the next intake.
pub fn advance_terms(
    mut commands: Commands,
    time: Res<Time>,
    campus: Res<CurrentCampus>,
    mut courses: ResMut<Courses>,
    mut outbox: ResMut<Outbox>,
    mut roster: ResMut<Roster>,
    mut students: Query<(&Name, &Student, &mut Leaving)>,
) {
    let now = time.elapsed_secs();
    let config = &campus.0;
    let exam_seconds = EXAM_DAYS * config.day;
    for (index, course) in courses.0.iter_mut().enumerate() {
        if now >= course.term_ends - exam_seconds {
            let call = BotMessage::new(EXAM).about(course.room).fading_over(course.term_ends - now);
            outbox.send_to_group(intake_group(index, course.term_ends), call);
            course.exam_ends = course.term_ends;
            course.yet_to_arrive = course.size;
            course.term_ends += config.term as f32 * config.day;
        }
        if course.yet_to_arrive > 0 && now >= course.next_arrival {
            course.yet_to_arrive -= 1;
            course.next_arrival = now + SECONDS_BETWEEN_ARRIVALS.min(exam_seconds / course.size as f32);
            let term_ends = course.term_ends;
            commands.queue(move |world: &mut World| spawn_student(world, index, term_ends, None));
        }
    }

    // Sitting the exam makes a student leave, so anyone still here after their term has missed it.
    for index in 0..roster.people.len() {
        let Ok((name, student, mut leaving)) = students.get_mut(roster.people[index]) else { continue };
        if now >= student.term_ends && !leaving.0 {
            leaving.0 = true;
            roster.note("missed_exam", name);
        }
    }
}

/// Calls a course's students when a professor takes its lectern, and releases them when the professor leaves it.
pub fn call_classes(
    time: Res<Time>,
    mut courses: ResMut<Courses>,
    mut outbox: ResMut<Outbox>,
    mut roster: ResMut<Roster>,
    objects: Query<&Usable>,
    professors: Query<(&Name, &UseObject, &Run<UseObject>), Without<Student>>,
    mut students: Query<(&Student, &mut Inbox)>,
) {
    for (index, course) in courses.0.iter_mut().enumerate() {
        let is_at_lectern = |using: &UseObject| {
            let object = using.in_use().and_then(|object| objects.get(object).ok());
            object.is_some_and(|object| object.kind() == LECTERN && object.room() == Some(course.room))
        };
        let lecturer = professors.iter().find(|(_, using, _)| is_at_lectern(using));
        let lecture = lecturer.map(|(.., run)| run.ticket());
        if lecture == course.lecture {
            continue;
        }
        course.lecture = lecture;

        if let Some((name, using, _)) = lecturer {
            let call = BotMessage::new(CLASS).about(course.room).fading_over(using.seconds);
            outbox.send_to_group(intake_group(index, course.term_ends), call);
            course.class_since = Some(time.elapsed_secs());
            roster.note("class", name);
        } else {
            for (student, mut inbox) in &mut students {
                if student.course == index {
                    inbox.forget(CLASS);
                }
            }
            course.class_since = None;
        }
    }
}

pub fn is_in_class(using: &UseObject) -> bool {
    using.room == CLASS && using.in_use().is_some()
}

pub fn study(time: Res<Time>, campus: Res<CurrentCampus>, mut students: Query<(&mut Student, &UseObject)>) {
    for (mut student, using) in &mut students {
        let is_at_a_table = using.kind == "table" && using.in_use().is_some();
        let effort = f32::from(is_at_a_table) + f32::from(is_in_class(using)) / 2.0;
        student.knowledge += effort * student.aptitude * time.delta_secs() / campus.0.pass_mark;
    }
}
