mod agreement;
mod rules;
