# Model-labelled. The other facts that a search must see past: every topic, of every holder. Many
# are the cases' own topics, of someone else, and the first holders are the cases' own people.
# A search marks down a fact about a name that was not asked for, so every third holder has no name.
holders: [Leo, Ella, Sam, Grandma, Grandpa, the tenant, the vicar, Priya, the postman, Marcus, Hannah, the apprentice, Tomasz, Aisha, the intern, Oliver, Mei, the bridesmaid,
  Declan, Fatima, the caretaker, George, Ingrid, the stepson, Jamal, Katie, the niece, Luca, Maya, the nephew, Niall, the referee, Olga, the librarian, Pablo, the farmer, Quentin, the warden, Rosa, the baker, Stefan, Tara]
surnames: [Ashby, Brennan, Costa, Dhillon, Evans, Fraser, Gupta, Holt, Ibarra, Jensen]
groups:
  - values: [is in the hall drawer, is under the stairs, is in the loft, is on the top shelf, is in the garage, is by the back door, is in the blue box, is with the neighbours, is under the bed, is in the utility room]
    topics: [spare key, shed key, car key, bike pump, passport, driving licence, tent, sleeping bag, suitcase, ladder, drill, torch, first aid kit, sewing machine, phone charger,
      laptop charger, camera, umbrella, winter coat, swimming bag, football kit, school bag, recorder, guitar, photo album, jewellery box, watch, reading glasses case, wallet, bus pass,
      exam certificate, tax return, pension letter, fuse box, water meter, picnic basket, cool box, ironing board, hair dryer, yoga mat, tennis racket, fishing rod, sledge, scooter, helmet,
      chess set, jigsaw, recipe book, address book, diary, medicine box, hot water bottle, spare duvet, travel cot, high chair, lawnmower, watering can, paint tin, stepladder, extension lead]
  - values: [is on Monday, is on Tuesday evening, is on Wednesday, is on Thursday after lunch, is on Friday, is on Saturday, is every other Sunday]
    topics: [bin day, recycling day, swimming lesson, piano lesson, gym class, book club, Spanish class, day off, late shift, food delivery, veg box delivery, physio, chess club, band practice,
      tennis match, yoga class, driving lesson, maths tutoring, Scouts meeting, pub quiz, market day, laundry day, pay day, art class, running club, night shift, library day, drama club, netball, pottery class]
  - values: [is in early spring, is on the 5th of May, is in December, is on the 17th of May, is at Easter, is at half term, is on the 30th of December]
    topics: [name day, wedding anniversary, car service, MOT, boiler service, eye test, dental check-up, flu jab, graduation, school trip, holiday, passport renewal, lease renewal, insurance renewal,
      phone contract renewal, driving test, piano exam, sports day, school play, hospital appointment, house move, retirement party, marathon, tax deadline, season ticket renewal]
  - values: [is Mr Hughes, is Mrs Patel, is Dr Moreau, is called Colin, is Janet Shaw, is called Ravi, is Ms Novak, is called Lorraine]
    topics: [dentist, doctor, plumber, vet, hairdresser, mechanic, cleaner, landlord, boss, accountant, solicitor, godmother, godfather, neighbour, lodger, childminder, piano tutor, driving instructor,
      pen friend, flatmate, cousin, builder, decorator, physiotherapist, midwife, head teacher, swimming coach, cat sitter, window cleaner, emergency contact]
  - values: [is 1846, is 7305, is 52190, is 8862, is 30571, is 9914, is 60238]
    topics: [door code, locker number, bike lock code, wifi password, library card number, membership number, phone extension, flat number, parking bay, staff number, student number, policy number,
      gate code, tablet PIN, loyalty card number, patient number, booking reference, meter number, seat number, voicemail code]
  - values: [costs twelve pounds, costs forty pounds a month, costs nine pounds a week, costs ninety pounds a year, costs thirty five pounds]
    topics: [gym membership, haircut, phone plan, broadband, bus ticket, train fare, school dinner, guitar lesson, parking space, magazine subscription, pet insurance, water bill, gas bill, rent, nursery place]
  - values: [is small, is medium, is large, is a size nine, is a size twelve, is extra large]
    topics: [hat size, glove size, jumper size, boot size, ring size, waist size, bike frame, wetsuit size, dress size, pyjama size]
  - values: [is the plain one, is whatever is newest, is the one from the corner shop, is the Italian one, is the red one, is the one we had in Cornwall, is the old one]
    topics: [favourite cake, favourite biscuit, favourite cheese, favourite pizza, favourite soup, favourite sandwich, favourite ice cream, favourite tea, favourite coffee, favourite beer, favourite cereal,
      favourite chocolate, favourite jam, favourite curry, favourite pudding, favourite film, favourite book, favourite song, favourite game, favourite toy, favourite mug, favourite jumper, favourite perfume,
      favourite restaurant, favourite walk, favourite beach, favourite museum, favourite team, favourite plant, favourite radio station, usual shampoo, usual toothpaste, usual bread, usual milk, usual washing powder,
      usual cat food, usual dog food, usual printer paper, usual sun cream, usual newspaper]
  - values: [is peanuts, is dairy, is shellfish, is gluten, is sesame]
    topics: [mother's allergy, son's allergy, least favourite food, food intolerance, partner's allergy]
  - values: [is in Leeds, is in Bristol, is near the station, is on Mill Lane, is in Cardiff, is opposite the park, is in Glasgow]
    topics: [house, old school, college, allotment, caravan, storage unit, pharmacy, gym, church, bank, bus stop, holiday cottage, garage, sister's flat, surgery]
